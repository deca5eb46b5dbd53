#include "metrics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct host_and_port {
    char host[256];
    uint16_t port;
} host_and_port;

/* PORT, :PORT, HOST:PORT or [HOST]:PORT. */
static bool parse_address(const char *text, host_and_port *out)
{
    const char *colon = strrchr(text, ':');
    const char *port = colon == NULL ? text : colon + 1;
    const size_t digit_count = strspn(port, "0123456789");
    const unsigned long number = strtoul(port, NULL, 10);
    out->port = (uint16_t)number;

    oriel_text host = {text, colon == NULL ? 0 : (size_t)(colon - text)};
    const bool has_brackets = host.length > 2 && text[0] == '[' && text[host.length - 1] == ']';
    host = has_brackets ? (oriel_text){text + 1, host.length - 2} : host;
    const bool is_plain = strcspn(host.bytes, has_brackets ? "[]" : "[]:/") >= host.length;
    host = host.length == 0 ? (oriel_text){"127.0.0.1", strlen("127.0.0.1")} : host;
    (void)snprintf(out->host, sizeof out->host, "%.*s", (int)host.length, host.bytes);
    return digit_count > 0 && port[digit_count] == '\0' && number <= UINT16_MAX && is_plain &&
           host.length < sizeof out->host;
}

oriel_status metrics_start(metrics *shown, const argument *address, const budget *limit,
                           oriel_error *err)
{
    if (!is_given(address)) {
        return ORIEL_OK;
    }
    host_and_port at;
    if (!parse_address(address->text.bytes, &at)) {
        return ori_fail_at(err, whole_of(address),
                           "expected a port up to 65535, or an address such as 0.0.0.0:9464 or "
                           "[::1]:9464, found %s",
                           ori_quote(address->text).text);
    }
    shown->board = (figure_board){.lock = PTHREAD_MUTEX_INITIALIZER};
    const metrics_options options = {at.host, at.port, &shown->board,
                                     limit->limit == 0 ? NULL : limit};
    ORI_TRY(ori_metrics_start(&options, &shown->server, err));
    if (at.port == 0) {
        (void)fprintf(stderr, "oriel: metrics are at %s\n", ori_metrics_url(shown->server));
    }
    return ORIEL_OK;
}

figure_board *metrics_board(metrics *shown)
{
    return shown->server == NULL ? NULL : &shown->board;
}

void metrics_stop(metrics *shown)
{
    ori_metrics_stop(shown->server);
    ori_figures_free(&shown->board.figures);
}
