#include "io/metrics/server.h"

#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/disk.h"
#include "base/text.h"
#include "io/metrics/exposition.h"

enum {
    /* Clients cannot take the descriptors that the job needs, nor keep their places for long. */
    MOST_CLIENTS = 32,
    CLIENT_PATIENCE_S = 10,
    LONGEST_HOST = 63, /* of an address in digits, with its scope */
};

struct metrics_server {
    struct MHD_Daemon *daemon;
    figure_board *board;
    const budget *limit;
    char url[sizeof "http://[]:65535/metrics" + LONGEST_HOST];
};

/* ---- The server's thread ---- */

static enum MHD_Result respond(struct MHD_Connection *client, unsigned status, const char *type,
                               oriel_text body)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(body.length, (void *)body.bytes, MHD_RESPMEM_MUST_COPY);
    if (response == NULL) {
        return MHD_NO;
    }
    const bool is_sent = MHD_add_response_header(response, "Content-Type", type) == MHD_YES &&
                         MHD_add_response_header(response, "Allow", "GET, HEAD") == MHD_YES &&
                         MHD_queue_response(client, status, response) == MHD_YES;
    MHD_destroy_response(response);
    return is_sent ? MHD_YES : MHD_NO;
}

static enum MHD_Result refuse(struct MHD_Connection *client, unsigned status, const char *reason)
{
    return respond(client, status, "text/plain", ori_text_of(reason));
}

static enum MHD_Result send_metrics(metrics_server *server, struct MHD_Connection *client)
{
    memory mem = {0};
    wire_writer text = {.mem = &mem};
    pthread_mutex_lock(&server->board->lock);
    ori_expose_figures(server->board, server->limit, ori_system_ms(), &text);
    pthread_mutex_unlock(&server->board->lock);
    const enum MHD_Result result =
        text.failed ? refuse(client, MHD_HTTP_SERVICE_UNAVAILABLE, "out of memory\n")
                    : respond(client, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8",
                              (oriel_text){(const char *)text.bytes.items, text.bytes.count});
    ori_array_free(&mem, &text.bytes);
    return result;
}

static enum MHD_Result answer(void *self, struct MHD_Connection *client, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, /* NOLINT(readability-non-const-parameter) */
                              void **request)
{
    (void)version, (void)upload, (void)upload_size, (void)request;
    if (strcmp(path, "/metrics") != 0) {
        return refuse(client, MHD_HTTP_NOT_FOUND, "the metrics are at /metrics\n");
    }
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0) {
        return refuse(client, MHD_HTTP_METHOD_NOT_ALLOWED, "the metrics can only be read\n");
    }
    return send_metrics(self, client);
}

/* ---- Starting. The socket is ours, because the library does not say why it cannot listen. ---- */

static int listen_at(const struct addrinfo *address)
{
    const int listening = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    /* A job that is restarted at once must get its port again. */
    const int reuse = 1;
    if (listening < 0 ||
        (setsockopt(listening, SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse) == 0 &&
         bind(listening, address->ai_addr, address->ai_addrlen) == 0 &&
         listen(listening, MOST_CLIENTS) == 0)) {
        return listening;
    }
    const int cause = errno;
    (void)close(listening);
    errno = cause;
    return -1;
}

static oriel_status open_socket(const metrics_options *options, int *listening, oriel_error *err)
{
    char port[sizeof "65535"];
    (void)snprintf(port, sizeof port, "%u", options->port);
    const quoted host = ori_quote_string(options->host);
    const struct addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found;
    const int failure = getaddrinfo(options->host, port, &hints, &found);
    if (failure != 0) {
        return ori_fail(err, ORIEL_ERR_IO, "cannot serve metrics on %s: %s", host.text,
                        gai_strerror(failure));
    }
    /* A name may also have an address that this machine lacks, as localhost does without IPv6. */
    const struct addrinfo *next = found;
    do {
        *listening = listen_at(next);
    } while (*listening < 0 && errno != EADDRINUSE && (next = next->ai_next) != NULL);
    const bool is_taken = errno == EADDRINUSE;
    const failure_cause cause = ori_errno_cause();
    freeaddrinfo(found);
    return *listening >= 0
               ? ORIEL_OK
               : ori_fail(err, ORIEL_ERR_IO, "cannot serve metrics on port %s of %s: %s%s", port,
                          host.text, cause.text,
                          is_taken ? "; choose another port, or 0 for any that is free" : "");
}

static bool find_url(metrics_server *server, int listening)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char host[LONGEST_HOST + 1];
    char port[sizeof "65535"];
    if (getsockname(listening, (struct sockaddr *)&address, &size) != 0 ||
        getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
        return false;
    }
    (void)snprintf(server->url, sizeof server->url,
                   address.ss_family == AF_INET6 ? "http://[%s]:%s/metrics"
                                                 : "http://%s:%s/metrics",
                   host, port);
    return true;
}

/* The daemon takes the socket over. */
static bool start_daemon(metrics_server *server, int listening)
{
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    server->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, answer, server,
        MHD_OPTION_LISTEN_SOCKET, listening, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CLIENTS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)CLIENT_PATIENCE_S, MHD_OPTION_END);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return server->daemon != NULL;
}

oriel_status ori_metrics_start(const metrics_options *options, metrics_server **out,
                               oriel_error *err)
{
    *out = NULL;
    int listening;
    ORI_TRY(open_socket(options, &listening, err));
    metrics_server *server = malloc(sizeof *server);
    if (server != NULL) {
        *server = (metrics_server){.board = options->board, .limit = options->limit};
    }
    if (server == NULL || !find_url(server, listening) || !start_daemon(server, listening)) {
        (void)close(listening);
        free(server);
        return ori_fail(err, ORIEL_ERR_IO,
                        "cannot serve metrics: the system gives no memory, descriptor or thread");
    }
    *out = server;
    return ORIEL_OK;
}

const char *ori_metrics_url(const metrics_server *server)
{
    return server->url;
}

void ori_metrics_stop(metrics_server *server)
{
    if (server != NULL) {
        MHD_stop_daemon(server->daemon);
        free(server);
    }
}
