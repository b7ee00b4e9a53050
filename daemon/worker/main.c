#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "task.h"

#pragma weak task_import
#pragma weak task_generate
#pragma weak task_export
#pragma weak task_score

int main(int argc, char **argv) {
    const struct {
        const char *name;
        worker_task_function *run;
    } tasks[] = {{"import", task_import},
                 {"generate", task_generate},
                 {"export", task_export},
                 {"score", task_score}};
    grnn_error error;
    GRNN_AUTO_JSON json_t *request = argc == 2 ? json_load_file(argv[1], 0, NULL) : NULL;
    GRNN_AUTO_JSON json_t *result = json_object();
    worker_task task = {.request = request, .result = result};
    const char *name = json_string_value(json_object_get(request, "task"));
    grnn_status status = GRNN_FAIL(&error, GRNN_INVALID, "unknown task");
    grnn_pool_create(&task.pool, 0, &error);
    for (int i = 0; name && i < GRNN_COUNT(tasks); i++)
        if (tasks[i].run && strcmp(name, tasks[i].name) == 0)
            status = tasks[i].run(&task, &error);
    grnn_pool_destroy(task.pool);
    GRNN_AUTO_JSON json_t *line =
        status == GRNN_OK
            ? json_pack("{sO}", "result", result)
            : json_pack("{s{ss ss ss? so*}}", "error", "code", grnn_status_name(status), "message",
                        error.message, "param", error.param[0] ? error.param : NULL, "line",
                        error.line ? json_integer(error.line) : NULL);
    json_dumpf(line, stdout, JSON_COMPACT);
    putchar('\n');
    return status != GRNN_OK;
}
