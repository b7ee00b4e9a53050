#include "formats/labelling.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

// Up to FEW_VALUES numbers each have a bucket; more share about BUCKETS of equal weight.
enum { FEW_VALUES = 24, BUCKETS = 16, MOST_OBVIOUS_CATEGORIES = 64 };

typedef struct {
    int32_t code;
    int64_t count;
    double number;
    const char *text;
} tally;

static bool has_fractions(const grnn_attribute *attribute) {
    for (int32_t i = 0; i < attribute->texts.count; i++)
        if (fabs(fmod(grnn_attribute_number(attribute, i + 1), 1)) > 0)
            return true;
    return false;
}

static bool is_mostly_numbers(const grnn_attribute *attribute) {
    int32_t numbers = 0, ids = 0;
    for (int32_t i = 0; i < attribute->texts.count; i++) {
        numbers += !isnan(grnn_attribute_number(attribute, i + 1));
        ids += attribute->values[i].is_id;
    }
    return numbers > 0 && numbers >= ids;
}

static bool is_weight(const grnn_attribute *attribute, bool is_of_edges) {
    if (attribute->word_line || attribute->sense >= GRNN_SENSE_CATEGORY ||
        !is_mostly_numbers(attribute))
        return false;
    return is_of_edges || attribute->texts.count > FEW_VALUES || has_fractions(attribute);
}

const char *grnn_labelling_fault(const grnn_attribute *attribute, bool is_of_edges, int64_t *line) {
    bool is_number = is_weight(attribute, is_of_edges);
    int64_t point = attribute->mark_lines[GRNN_MARK_POINT],
            comma = attribute->mark_lines[GRNN_MARK_COMMA];
    *line = attribute->fault_line;
    if (attribute->fault)
        return attribute->fault;
    if (attribute->has_rounded && !is_number)
        return "has over 4096 values";
    *line = attribute->word_line;
    if (attribute->sense == GRNN_SENSE_WEIGHT && attribute->has_numbers && attribute->word_line)
        return "has a value that is no number; correct it, and leave out any unit";
    *line = point && comma   ? GRNN_MAX(point, comma)
            : point || comma ? 0
                             : attribute->doubtful_comma_line;
    return is_number && *line ? "has a comma that may mark decimals or thousands; write 1234.5"
                              : NULL;
}

static int by_number(const void *a, const void *b) {
    const tally *x = a, *y = b;
    return (x->number > y->number) - (x->number < y->number);
}

static int by_text(const void *a, const void *b) {
    return strverscmp(((const tally *)a)->text, ((const tally *)b)->text);
}

static int by_falling_count(const void *a, const void *b) {
    const tally *x = a, *y = b;
    return x->count == y->count ? by_text(a, b) : x->count < y->count ? 1 : -1;
}

// A text that is the last label's gets that label.
static uint16_t add_label(grnn_label_set *set, const char *text, double number) {
    if (set->count == 0 || strcmp(set->values[set->count - 1].text, text) != 0) {
        snprintf(set->values[set->count].text, GRNN_LABEL_BYTES, "%s", text);
        set->values[set->count++].number = number;
    }
    return set->count - 1;
}

static void fit_categories(grnn_labelling *labelling, const grnn_attribute *attribute,
                           tally *values, int32_t count) {
    qsort(values, count, sizeof *values, by_falling_count);
    int32_t kept = 0;
    for (int32_t i = 0; i < count && kept < GRNN_MAX_LABELS - 2; i++) {
        tally value = values[i];
        if (value.count < GRNN_LEAST_HOLDERS || attribute->values[value.code - 1].is_id ||
            strcmp(value.text, GRNN_POOLED_LABEL) == 0)
            continue;
        values[i] = values[kept];
        values[kept++] = value;
    }
    qsort(values, kept, sizeof *values, by_text);
    for (int32_t i = 0; i < count; i++) {
        const char *text = i < kept ? values[i].text : GRNN_POOLED_LABEL;
        labelling->label_of[values[i].code] = add_label(&labelling->set, text, 0);
        labelling->pooled += strcmp(text, values[i].text) != 0 ? values[i].count : 0;
    }
}

static int sign_of(double number) {
    return (number > 0) - (number < 0);
}

// The holders of the number at `first`, which several codes may spell. `*end` is the next number's.
static int64_t count_alike(const tally *values, int32_t first, int32_t count, int32_t *end) {
    int64_t holders = 0;
    for (*end = first; *end < count && values[*end].number == values[first].number; ++*end)
        holders += values[*end].count;
    return holders;
}

// What stands for a bucket: a number that most of it holds, or else its mean. With too few holders
// to hide among, only their sign.
static double represent(const tally *values, int32_t count, int64_t holders) {
    if (holders < GRNN_LEAST_HOLDERS)
        return sign_of(values->number);
    double mean = 0;
    bool is_whole = true;
    for (int32_t i = 0, end; i < count; i = end) {
        int64_t alike = count_alike(values, i, count, &end);
        if (2 * alike > holders && alike >= GRNN_LEAST_HOLDERS)
            return values[i].number;
        mean += values[i].number * ((double)alike / (double)holders);
        is_whole &= values[i].number == floor(values[i].number);
    }
    char digits[32];
    snprintf(digits, sizeof digits, "%.4g", mean);
    return is_whole ? round(mean) : strtod(digits, NULL);
}

static void add_bucket(grnn_labelling *labelling, const tally *values, int32_t count,
                       int64_t holders) {
    double number = represent(values, count, holders) + 0.0; // never -0
    char text[32];
    snprintf(text, sizeof text, "%.15g", number);
    uint16_t label = add_label(&labelling->set, text, number);
    for (int32_t i = 0; i < count; i++) {
        labelling->label_of[values[i].code] = label;
        labelling->pooled += values[i].number != number ? values[i].count : 0;
    }
}

// Cuts numbers of one sign into buckets of about `size` holders. A common number starts its own.
static void cut_buckets(grnn_labelling *labelling, const tally *values, int32_t count,
                        int64_t size) {
    int64_t left = 0, held = 0;
    for (int32_t i = 0; i < count; i++)
        left += values[i].count;
    int32_t start = 0;
    for (int32_t i = 0, end; i < count; i = end) {
        int64_t alike = count_alike(values, i, count, &end);
        if (GRNN_MIN(held, left) >= GRNN_LEAST_HOLDERS && GRNN_MAX(held, alike) >= size) {
            add_bucket(labelling, values + start, i - start, held);
            start = i, held = 0;
        }
        held += alike, left -= alike;
    }
    add_bucket(labelling, values + start, count - start, held);
}

static void fit_weights(grnn_labelling *labelling, tally *values, int32_t count) {
    qsort(values, count, sizeof *values, by_number);
    int64_t size = count <= FEW_VALUES ? 0 : GRNN_CEIL_DIV(labelling->holders, BUCKETS);
    for (int32_t start = 0, end = 0; start < count; start = end) {
        while (end < count && sign_of(values[end].number) == sign_of(values[start].number))
            end++;
        cut_buckets(labelling, values + start, end - start, size);
    }
}

grnn_status grnn_labelling_fit(grnn_labelling *labelling, const grnn_attribute *attribute,
                               bool is_of_edges, const int64_t *counts, grnn_error *error) {
    grnn_label_set *set = &labelling->set;
    *labelling = (grnn_labelling){.set = {.is_users_choice = attribute->rank == GRNN_RANK_WANTED,
                                          .is_weight = is_weight(attribute, is_of_edges)}};
    snprintf(set->name, sizeof set->name, "%s",
             !attribute->is_numbered ? attribute->name.text
             : set->is_weight        ? "weight"
                                     : "label");
    GRNN_AUTO_FREE tally *values = NULL;
    GRNN_ALLOCATE(values, attribute->has_rounded ? GRNN_VALUE_CODES : attribute->texts.count + 1,
                  error);
    GRNN_ALLOCATE(set->values, GRNN_MAX_LABELS, error);
    GRNN_ALLOCATE(labelling->label_of, GRNN_VALUE_CODES, error);
    bool is_one_by_default = set->is_weight && is_of_edges && strcasecmp(set->name, "weight") == 0;
    int32_t count = 0,
            codes = attribute->has_rounded ? GRNN_VALUE_CODES : attribute->texts.count + 1;
    for (int32_t code = 0; code < codes; code++) {
        if (counts[code] == 0)
            continue;
        labelling->label_of[code] = UINT16_MAX;
        double number = !code && is_one_by_default ? 1 : grnn_attribute_number(attribute, code);
        if (set->is_weight && code && isnan(number) && attribute->values[code - 1].is_id)
            labelling->pooled += counts[code];
        if (set->is_weight ? isnan(number) : code == 0)
            continue;
        values[count++] = (tally){code, counts[code], number,
                                  set->is_weight ? "" : attribute->values[code - 1].text};
        labelling->holders += counts[code];
    }
    if (set->is_weight)
        fit_weights(labelling, values, count);
    else
        fit_categories(labelling, attribute, values, count);
    for (int32_t code = 0; code < codes; code++)
        if (labelling->label_of[code] == UINT16_MAX)
            labelling->label_of[code] = add_label(set, "", 0);
    return GRNN_OK;
}

// Whether a column without a name holds years, dates, clock times or a count of the rows.
static bool is_time(const grnn_attribute *attribute) {
    bool are_years = !has_fractions(attribute), are_large = true;
    bool is_rising = attribute->texts.count > FEW_VALUES;
    for (int32_t i = 0; i < attribute->texts.count; i++) {
        double number = grnn_attribute_number(attribute, i + 1);
        are_years &= !(number < 1800 || number > 2100);
        are_large &= !(number < 1e7);
        is_rising &= !(number < grnn_attribute_number(attribute, i));
    }
    return are_years || are_large || is_rising;
}

bool grnn_labelling_is_obvious(const grnn_labelling *labelling, const grnn_attribute *attribute,
                               bool is_of_edges, int64_t graphs) {
    const grnn_label_set *set = &labelling->set;
    int32_t named = 0;
    for (int32_t i = 0; i < set->count; i++)
        named += set->values[i].text[0] && strcmp(set->values[i].text, GRNN_POOLED_LABEL) != 0;
    if (named < 2 || labelling->holders < 2 * GRNN_LEAST_HOLDERS)
        return false;
    if (attribute->sense == GRNN_SENSE_UNNAMED)
        return set->is_weight && !is_time(attribute);
    if (set->is_weight || attribute->sense == GRNN_SENSE_CLASS)
        return is_of_edges || !set->is_weight;
    // Names recur across the graphs of a collection, but not within one.
    if (attribute->sense == GRNN_SENSE_CAPTION && 2 * named * graphs > labelling->holders)
        return false;
    return named <= MOST_OBVIOUS_CATEGORIES && 4 * labelling->pooled <= labelling->holders;
}

void grnn_labelling_free(grnn_labelling *labelling) {
    free(labelling->set.values);
    free(labelling->label_of);
    *labelling = (grnn_labelling){0};
}
