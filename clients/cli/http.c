#include "clients/cli/http.h"

#include <ctype.h>
#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

enum { MOST_TRIES = 8, LONGEST_PAUSE_SECONDS = 60, CONNECT_SECONDS = 10, BUFFER_BYTES = 1 << 19 };

volatile sig_atomic_t cli_stop_signal;

// One request, over all its tries.
typedef struct {
    cli_client *client;
    const cli_request *request;
    char *url, *body;
    struct curl_slist *headers;
    bool is_to_terminal;

    FILE *answer_stream;
    char *answer;
    size_t answer_size, downloaded;
    int file_errno;
    char problem[CURL_ERROR_SIZE];
} exchange;

static void exchange_free(exchange *self) {
    if (self->answer_stream)
        fclose(self->answer_stream);
    free(self->answer);
    free(self->url);
    free(self->body);
    curl_slist_free_all(self->headers);
}

static grnn_status fail_memory(grnn_error *error) {
    return GRNN_FAIL(error, GRNN_NO_MEMORY, "out of memory");
}

static grnn_status check_url(cli_client *client, const char *url, grnn_error *error) {
    CURLU *parts = curl_url();
    char *host = NULL;
    if (strncmp(url, "http://", 7) == 0 || strncmp(url, "https://", 8) == 0)
        if (curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK)
            curl_url_get(parts, CURLUPART_HOST, &host, 0);
    curl_url_cleanup(parts);
    if (!host)
        return GRNN_FAIL_PARAM(error, "url", "the url must be like " CLI_USUAL_URL);
    client->is_loopback = strcmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0 ||
                          strncmp(host, "127.", 4) == 0;
    curl_free(host);
    return GRNN_OK;
}

grnn_status cli_client_open(cli_client *client, const char *url, const char *token,
                            grnn_error *error) {
    GRNN_TRY(check_url(client, url, error));
    int length = 0;
    while (isgraph((unsigned char)token[length]))
        length++;
    if (length == 0 || token[length + strspn(token + length, " \r\n")])
        return GRNN_FAIL_PARAM(error, "token_file", "the token must be one word");
    client->url = strndup(url, strlen(url) - (url[strlen(url) - 1] == '/'));
    client->curl = curl_easy_init();
    char *header;
    if (!client->url || !client->curl || sodium_init() < 0 ||
        asprintf(&header, "Authorization: Bearer %.*s", length, token) < 0)
        return fail_memory(error);
    client->authorization = header;
    return GRNN_OK;
}

grnn_status cli_client_open_with_file(cli_client *client, const char *url, const char *token_path,
                                      grnn_error *error) {
    FILE *file = fopen(token_path, "re");
    if (!file)
        return GRNN_FAIL(error, GRNN_IO, "cannot open the token file: %s", strerror(errno));
    char token[1024];
    if (!fgets(token, sizeof token, file))
        *token = '\0';
    fclose(file);
    return cli_client_open(client, url, token, error);
}

void cli_client_free(cli_client *client) {
    curl_easy_cleanup(client->curl);
    free(client->url);
    free(client->authorization);
}

static void write_escaped(FILE *stream, CURL *curl, const char *text) {
    char *escaped = curl_easy_escape(curl, text, 0);
    fputs(escaped ? escaped : "", stream);
    curl_free(escaped);
}

static bool has_json_body(const cli_request *request) {
    return strcmp(request->method, "POST") == 0 && !request->upload;
}

static grnn_status make_url(exchange *self, grnn_error *error) {
    const cli_request *request = self->request;
    size_t size;
    FILE *stream = open_memstream(&self->url, &size);
    if (!stream)
        return fail_memory(error);
    int fixed = (int)strcspn(request->path, "{");
    fprintf(stream, "%s%.*s", self->client->url, fixed, request->path);
    if (request->path[fixed]) {
        write_escaped(stream, self->client->curl, request->id ? request->id : "");
        fputs(request->path + fixed + strlen("{id}"), stream);
    }
    const char *name, *separator = "?";
    json_t *value, *query = has_json_body(request) ? NULL : request->fields;
    json_object_foreach(query, name, value) {
        GRNN_AUTO_FREE char *dumped = json_dumps(value, JSON_ENCODE_ANY);
        fprintf(stream, "%s%s=", separator, name);
        write_escaped(stream, self->client->curl,
                      json_is_string(value) ? json_string_value(value) : dumped);
        separator = "&";
    }
    return fclose(stream) == 0 ? GRNN_OK : fail_memory(error);
}

static grnn_status make_headers(exchange *self, grnn_error *error) {
    const cli_request *request = self->request;
    unsigned char random[16];
    char key[64] = "Idempotency-Key: ";
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(key + strlen(key), sizeof key - strlen(key), random, sizeof random);
    const char *const headers[] = {
        self->client->authorization,
        request->is_async ? "Prefer: respond-async" : "Prefer: return=minimal",
        request->upload ? "Content-Type: application/octet-stream"
                        : "Content-Type: application/json",
        key,
    };
    int count = strcmp(request->method, "POST") == 0 ? GRNN_COUNT(headers) : 2;
    for (int i = 0; i < count; i++) {
        struct curl_slist *longer = curl_slist_append(self->headers, headers[i]);
        if (!longer)
            return fail_memory(error);
        self->headers = longer;
    }
    return GRNN_OK;
}

static long http_status(const exchange *self) {
    long status = 0;
    curl_easy_getinfo(self->client->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t on_read(char *bytes, size_t one, size_t size, void *context) {
    exchange *self = context;
    size = fread(bytes, one, size, self->request->upload);
    self->file_errno = ferror(self->request->upload) ? errno : 0;
    return self->file_errno ? CURL_READFUNC_ABORT : size;
}

static size_t on_write(char *bytes, size_t one, size_t size, void *context) {
    exchange *self = context;
    if (!self->request->download || http_status(self) / 100 != 2)
        return fwrite(bytes, one, size, self->answer_stream);
    for (size_t i = 0; self->is_to_terminal && i < size; i++)
        if (!isprint((unsigned char)bytes[i]) && bytes[i] != '\n' && bytes[i] != '\t')
            bytes[i] = '?';
    self->downloaded += size;
    size_t written = fwrite(bytes, one, size, self->request->download);
    self->file_errno = written < size ? errno : 0;
    return written;
}

static int on_progress(void *context, curl_off_t to_receive, curl_off_t received,
                       curl_off_t to_send, curl_off_t sent) {
    exchange *self = context;
    const cli_request *request = self->request;
    double fraction = -1;
    if (request->upload && sent < to_send)
        fraction = (double)sent / (double)to_send;
    if (request->download && to_receive > 0)
        fraction = (double)received / (double)to_receive;
    if (request->activity && !self->is_to_terminal)
        cli_progress_show(&self->client->progress, request->activity, fraction, -1);
    return cli_stop_signal && !request->outlasts_signal;
}

static void configure(exchange *self) {
    const cli_client *client = self->client;
    const cli_request *request = self->request;
    CURL *curl = client->curl;
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, self->url);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, self->headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "graphrnn/" GRNN_VERSION);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)BUFFER_BYTES);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, self->problem);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_write);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, self);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, self);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    if (client->is_loopback) // or $http_proxy would be sent the token and the data
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    if (client->ca_file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, client->ca_file);
    if (self->body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, self->body);
    if (!request->upload)
        return;
    struct stat file;
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, (long)BUFFER_BYTES);
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, on_read);
    curl_easy_setopt(curl, CURLOPT_READDATA, self);
    if (fstat(fileno(request->upload), &file) == 0 && S_ISREG(file.st_mode))
        curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE,
                         (curl_off_t)(file.st_size - ftello(request->upload)));
}

static bool is_connection_failure(CURLcode code) {
    return code == CURLE_COULDNT_CONNECT || code == CURLE_OPERATION_TIMEDOUT ||
           code == CURLE_SEND_ERROR || code == CURLE_RECV_ERROR || code == CURLE_GOT_NOTHING ||
           code == CURLE_PARTIAL_FILE || code == CURLE_SEND_FAIL_REWIND;
}

// The seconds to wait before another try, or 0 if none could help.
static long choose_pause(const exchange *self, CURLcode code, int tries) {
    const cli_client *client = self->client;
    long status = http_status(self), backoff = GRNN_MIN(1L << (tries - 1), 16);
    if (tries == MOST_TRIES || cli_stop_signal || client->is_temporary)
        return 0;
    if (code != CURLE_OK) {
        bool is_absent = code == CURLE_COULDNT_CONNECT || code == CURLE_OPERATION_TIMEDOUT;
        return is_connection_failure(code) && (client->may_come_back || (!is_absent && tries == 1))
                   ? backoff
                   : 0;
    }
    curl_off_t asked = 0;
    curl_easy_getinfo(client->curl, CURLINFO_RETRY_AFTER, &asked);
    if (status >= 400 && asked > 0)
        return asked <= LONGEST_PAUSE_SECONDS ? (long)asked : 0;
    return status >= 502 && status <= 504 ? backoff : 0;
}

// False if a pipe has been read or written.
static bool rewind_streams(exchange *self, off_t upload_start) {
    const cli_request *request = self->request;
    if (request->upload && fseeko(request->upload, upload_start, SEEK_SET) != 0)
        return false;
    if (self->downloaded && !(request->is_own_file && fseeko(request->download, 0, SEEK_SET) == 0 &&
                              ftruncate(fileno(request->download), 0) == 0))
        return false;
    return fseeko(self->answer_stream, 0, SEEK_SET) == 0;
}

static CURLcode perform(exchange *self) {
    cli_client *client = self->client;
    off_t upload_start = self->request->upload ? ftello(self->request->upload) : 0;
    for (int tries = 1;; tries++) {
        configure(self);
        CURLcode code = curl_easy_perform(client->curl);
        client->may_come_back |= http_status(self) != 0;
        long pause = choose_pause(self, code, tries);
        fflush(self->answer_stream);
        if (!pause || !rewind_streams(self, upload_start))
            return code;
        cli_progress_note(&client->progress, "the daemon is %s; trying again in %ld s",
                          code == CURLE_OK ? "busy" : "not answering", pause);
        sleep(pause);
        if (cli_stop_signal)
            return CURLE_ABORTED_BY_CALLBACK;
    }
}

static grnn_status conclude(exchange *self, CURLcode code, json_t **answer, grnn_error *error) {
    if (code != CURLE_OK && cli_stop_signal)
        return GRNN_FAIL(error, GRNN_INTERRUPTED, "interrupted");
    if ((errno = self->file_errno))
        return GRNN_FAIL_ERRNO(error,
                               self->request->upload ? "read the input" : "write the output");
    if (code != CURLE_OK)
        return GRNN_FAIL(error, API_NOT_READY, "no answer from the daemon: %s",
                         *self->problem ? self->problem : curl_easy_strerror(code));
    long status = http_status(self);
    if (status / 100 == 2 && self->request->download)
        return GRNN_OK;
    GRNN_AUTO_JSON json_t *body = json_loadb(self->answer, self->answer_size, 0, NULL);
    if (status / 100 == 2 && json_is_object(body)) {
        if (answer)
            *answer = json_incref(body);
        return GRNN_OK;
    }
    if (!json_is_object(json_object_get(body, "error")))
        return GRNN_FAIL(error, API_NOT_READY, "the answer (HTTP %ld) is not graphrnnd's", status);
    api_error_from_json(error, json_object_get(body, "error"));
    return error->status;
}

grnn_status cli_send(cli_client *client, const cli_request *request, json_t **answer,
                     grnn_error *error) {
    GRNN_AUTO(exchange) self = {.client = client, .request = request};
    self.is_to_terminal = request->download && isatty(fileno(request->download));
    GRNN_TRY(make_url(&self, error));
    GRNN_TRY(make_headers(&self, error));
    if (has_json_body(request) &&
        !(self.body = request->fields ? json_dumps(request->fields, JSON_COMPACT) : strdup("{}")))
        return fail_memory(error);
    if (!(self.answer_stream = open_memstream(&self.answer, &self.answer_size)))
        return fail_memory(error);
    CURLcode code = perform(&self);
    if (request->activity)
        cli_progress_clear(&client->progress);
    return conclude(&self, code, answer, error);
}
