#include "base/arguments.h"

#include <string.h>

static void replace_all(char *text, char from, char to) {
    while ((text = strchr(text, from)))
        *text = to;
}

static bool is_flag(const grnn_option *table, const char *name) {
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->name && table->type == GRNN_OPTION_FLAG;
}

grnn_status grnn_options_parse_arguments(const grnn_option *table, int argc, char **argv,
                                         void *values, const char **operand, grnn_error *error) {
    for (int i = 1; i < argc; i++) {
        if (strncmp(argv[i], "--", 2) != 0) {
            if (!operand || *operand)
                return GRNN_FAIL(error, GRNN_INVALID, "unexpected argument \"%s\"", argv[i]);
            *operand = argv[i];
            continue;
        }
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(argv[i] + 2, "="), argv[i] + 2);
        replace_all(name, '-', '_');
        const char *equals = strchr(argv[i], '=');
        const char *text = equals ? equals + 1 : is_flag(table, name) ? "true" : argv[++i];
        GRNN_TRY(grnn_options_set_text(table, name, text ? text : "", values, error));
        if (!text)
            return GRNN_FAIL_PARAM(error, name, "%s needs a value", argv[i - 1]);
    }
    return GRNN_OK;
}

void grnn_options_write_help(const grnn_option *table, FILE *stream) {
    GRNN_AUTO_JSON json_t *schema = grnn_options_schema(table);
    for (const grnn_option *option = table; option->name; option++) {
        char name[64];
        snprintf(name, sizeof name, "%s", option->name);
        replace_all(name, '_', '-');
        fprintf(stream, "  --%s", name);
        for (int i = 0; option->choices && option->choices[i]; i++)
            fprintf(stream, "%c%s", i ? '|' : ' ', option->choices[i]);
        if (!option->choices && option->type != GRNN_OPTION_FLAG)
            fputs(option->type == GRNN_OPTION_TEXT ? " TEXT" : " N", stream);
        fprintf(stream, "\n      %s", option->help);
        json_t *own = json_object_get(json_object_get(schema, "properties"), option->name);
        if (json_object_get(own, "default") && option->type != GRNN_OPTION_FLAG) {
            fputs(" Default: ", stream);
            json_dumpf(json_object_get(own, "default"), stream, JSON_ENCODE_ANY);
        }
        fputc('\n', stream);
    }
}
