// A command is one row of a table, which drives parsing, requests, help and completion.
#pragma once

#include "clients/cli/http.h"

enum { CLI_MOST_TABLES = 7, CLI_MOST_OPERANDS = 2, CLI_MOST_OPTIONS = 128 };

typedef struct cli_command cli_command;

// A command line that has been read.
typedef struct {
    const cli_command *command; // NULL if the words name none
    const char *resource;       // the first word, or NULL
    const char *operands[CLI_MOST_OPERANDS];
    int operand_count;
    json_t *given; // the options, checked, under their names in the tables; a group is an object
} cli_line;

typedef grnn_status cli_runner(const cli_line *line, cli_client *client, grnn_error *error);

struct cli_command {
    const char *name; // one word, or a resource and a verb
    // ID fills "{id}" in the path, and FILE is uploaded. Any other names a field, in upper case.
    const char *operands;
    const char *method, *path;
    cli_runner *run;
    const char *help;
    const grnn_option *fields[CLI_MOST_TABLES]; // options that go to the daemon
    const grnn_option *own;                     // options that do not
    const char *columns;                        // of a list
    bool has_real_data;                         // a new file of its download is for its owner alone
};

// commands.c. The table ends with a zeroed row.
extern const cli_command cli_commands[];
extern const grnn_option cli_common_options[];

// line.c
grnn_status cli_line_read(cli_line *line, int count, char **words, grnn_error *error);
void cli_line_free(cli_line *line);
// The verb of a command of this resource, "" for the command of that one word, else NULL.
const char *cli_verb(const cli_command *command, const char *resource);
// A command's options as one table, in which a group's members stand for it and each name occurs
// once. With no command, or `with_common`, it has those of every command.
typedef struct {
    grnn_option rows[CLI_MOST_OPTIONS + 1];
    const char *groups[CLI_MOST_OPTIONS]; // of each row, or NULL
    int count;
} cli_options;
void cli_gather_options(const cli_command *command, bool with_common, cli_options *options);
// The row for `word`, which is "--name" or "--name=value"; or -1.
int cli_find_option(const cli_options *options, const char *word);
// A new object with the given options that belong to either table; the second may be NULL.
json_t *cli_fields(const cli_line *line, const grnn_option *table, const grnn_option *another);

// run.c
cli_runner cli_run_request, cli_run_list, cli_run_download, cli_run_sample, cli_run_watch;
// Aims the client at the daemon that the options or the environment name.
bool cli_names_daemon(const cli_line *line);
grnn_status cli_connect(const cli_line *line, cli_client *client, grnn_error *error);

// synthesize.c, help.c
cli_runner cli_run_synthesize, cli_run_completion;
void cli_print_help(const cli_line *line, FILE *stream);
// Prints what could replace the last word, one a line.
void cli_complete(int count, char **words);
