#include "task.h"

#include <stdarg.h>

grnn_status task_unpack(const worker_task *task, grnn_error *error, const char *format, ...) {
    json_error_t problem;
    va_list arguments;
    va_start(arguments, format);
    int outcome = json_vunpack_ex(task->request, &problem, 0, format, arguments);
    va_end(arguments);
    return outcome == 0 ? GRNN_OK : GRNN_FAIL(error, GRNN_INVALID, "bad task: %s", problem.text);
}

grnn_status task_answer(worker_task *task, grnn_error *error, const char *format, ...) {
    json_error_t problem = {.text = "out of memory"};
    va_list arguments;
    va_start(arguments, format);
    json_t *members = json_vpack_ex(&problem, 0, format, arguments);
    va_end(arguments);
    if (json_object_update_new(task->result, members) != 0)
        return GRNN_FAIL(error, GRNN_NO_MEMORY, "cannot build the result: %s", problem.text);
    return GRNN_OK;
}

void task_emit(const worker_task *task, const char *member, json_t *value) {
    GRNN_AUTO_JSON json_t *line =
        json_pack("{sO* so}", "id", json_object_get(task->request, "id"), member, value);
    flockfile(stdout);
    json_dumpf(line, stdout, JSON_COMPACT);
    putchar('\n');
    fflush(stdout);
    funlockfile(stdout);
}
