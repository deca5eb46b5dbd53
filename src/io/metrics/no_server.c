/* In place of server.c, in a build without libmicrohttpd. */
#include "io/metrics/server.h"

oriel_status ori_metrics_start(const metrics_options *options, metrics_server **out,
                               oriel_error *err)
{
    (void)options;
    *out = NULL;
    return ori_fail(err, ORIEL_ERR_INVALID,
                    "this oriel was built without metrics; install libmicrohttpd-dev, and build it "
                    "with -DORIEL_METRICS=ON");
}

const char *ori_metrics_url(const metrics_server *server)
{
    (void)server;
    return "";
}

void ori_metrics_stop(metrics_server *server)
{
    (void)server;
}
