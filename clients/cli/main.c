// graphrnn: the command line for graphrnnd.
#include <stdlib.h>

#include "base/memory.h"
#include "clients/cli/command.h"
#include "clients/cli/print.h"

enum { EXIT_USAGE = 2, EXIT_DATA, EXIT_UNAVAILABLE, EXIT_DENIED, EXIT_MISSING, EXIT_CONFLICT };

static int exit_status_of(grnn_status status) {
    static const unsigned by_http_status[][2] = {
        {400, EXIT_USAGE},   {401, EXIT_DENIED},      {403, EXIT_DENIED},
        {404, EXIT_MISSING}, {409, EXIT_CONFLICT},    {413, EXIT_DATA},
        {422, EXIT_DATA},    {429, EXIT_UNAVAILABLE}, {503, EXIT_UNAVAILABLE},
    };
    for (int i = 0; i < GRNN_COUNT(by_http_status); i++)
        if (by_http_status[i][0] == api_http_status(status))
            return (int)by_http_status[i][1];
    return EXIT_FAILURE;
}

static void on_signal(int number) {
    cli_stop_signal = number;
}

// The first signal stops the work cleanly, and a second one at once. Under nohup, a hangup stays
// ignored.
static void catch_signals(void) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (int i = 0; i < GRNN_COUNT(numbers); i++) {
        struct sigaction old, action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND};
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    // As errors of a write, these leave no half file.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static grnn_status run(const cli_line *line, grnn_error *error) {
    const cli_command *command = line->command;
    if (member_flag(line->given, "version")) {
        puts("graphrnn " GRNN_VERSION);
        return GRNN_OK;
    }
    if (member_flag(line->given, "help")) {
        cli_print_help(line, stdout);
        return GRNN_OK;
    }
    if (!command) {
        cli_print_help(line, stderr);
        return GRNN_FAIL(error, GRNN_INVALID, "give a command");
    }
    int needed = *command->operands ? 1 + (strchr(command->operands, ' ') != NULL) : 0;
    if (line->operand_count < needed)
        return GRNN_FAIL(error, GRNN_INVALID, "%s needs %s", command->name, command->operands);
    GRNN_AUTO(cli_client) client = {.progress.is_quiet = member_flag(line->given, "quiet")};
    catch_signals();
    return command->run(line, &client, error);
}

static void report(const cli_line *line, const grnn_error *error) {
    if (member_flag(line->given, "json")) {
        GRNN_AUTO_JSON json_t *answer = json_pack("{so}", "error", api_error_to_json(error));
        cli_print_json(stderr, answer);
        return;
    }
    fputs("graphrnn: ", stderr);
    cli_print_text(stderr, error->message);
    // The daemon words its advice for JSON.
    if (strstr(error->message, "attributes: false") || strstr(error->message, "attributes=false"))
        fputs(" (here, --no-attributes)", stderr);
    else if (error->status == GRNN_INVALID)
        fputs(" (see --help)", stderr);
    fputc('\n', stderr);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "--complete") == 0) {
        cli_complete(argc - 2, argv + 2);
        return EXIT_SUCCESS;
    }
    GRNN_AUTO(cli_line) line = {0};
    grnn_error error;
    grnn_status status = cli_line_read(&line, argc - 1, argv + 1, &error);
    if (status == GRNN_OK)
        status = run(&line, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == GRNN_OK)
        status = GRNN_FAIL_ERRNO(&error, "write to standard output");
    if (status != GRNN_OK)
        report(&line, &error);
    if (cli_stop_signal) // so that a script that runs this stops too
        raise(cli_stop_signal);
    return status == GRNN_OK ? EXIT_SUCCESS : exit_status_of(status);
}
