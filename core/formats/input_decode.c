// The layers that turn one stream of bytes into another.
#include <iconv.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/memory.h"
#include "formats/input.h"

typedef struct {
    z_stream stream;
    bool is_between_parts; // a gzip file may be several, joined
} gzip_state;

static grnn_status pull_gzip(grnn_input *input, char *into, int64_t room, int64_t *got,
                             grnn_error *error) {
    gzip_state *gzip = input->state;
    grnn_input *packed = input->below;
    z_stream *stream = &gzip->stream;
    stream->next_out = (Bytef *)into;
    stream->avail_out = (uInt)room;
    while (stream->avail_out == room) {
        GRNN_TRY(grnn_input_need(packed, error));
        if (gzip->is_between_parts && packed->at == packed->end)
            break;
        if (gzip->is_between_parts && *packed->at == '\0') { // tar pads to whole blocks
            packed->at++;
            continue;
        }
        stream->next_in = (Bytef *)packed->at;
        stream->avail_in = (uInt)(packed->end - packed->at);
        int outcome = inflate(stream, Z_NO_FLUSH);
        packed->at = (char *)stream->next_in;
        gzip->is_between_parts = outcome == Z_STREAM_END;
        if (gzip->is_between_parts)
            inflateReset(stream);
        else if (outcome == Z_MEM_ERROR)
            return GRNN_FAIL(error, GRNN_NO_MEMORY, "out of memory for gzip");
        else if (outcome != Z_OK)
            return GRNN_FAIL(error, GRNN_BAD_DATA, "the gzip data is damaged: %s",
                             stream->msg ? stream->msg : "it is cut short");
    }
    *got = room - stream->avail_out;
    return GRNN_OK;
}

static void release_gzip(void *state) {
    inflateEnd(&((gzip_state *)state)->stream);
    free(state);
}

grnn_status grnn_input_decode_gzip(grnn_input *input, grnn_error *error) {
    static const grnn_input_kind gzip_kind = {pull_gzip, release_gzip};
    if (!grnn_input_starts_with(input, "\x1f\x8b"))
        return GRNN_OK;
    gzip_state *gzip;
    GRNN_ALLOCATE(gzip, 1, error);
    if (inflateInit2(&gzip->stream, 16 + MAX_WBITS) == Z_OK) // 16 asks for gzip and its checksum
        return grnn_input_push(input, &gzip_kind, gzip, error);
    free(gzip);
    return GRNN_FAIL(error, GRNN_NO_MEMORY, "out of memory for gzip");
}

static grnn_status pull_utf16(grnn_input *input, char *into, int64_t room, int64_t *got,
                              grnn_error *error) {
    grnn_input *wide = input->below;
    GRNN_TRY(grnn_input_fill(wide, error));
    size_t unread = wide->end - wide->at, left = room;
    iconv(input->state, &wide->at, &unread, &into, &left);
    *got = room - (int64_t)left;
    if (*got == 0 && unread)
        return GRNN_FAIL(error, GRNN_BAD_DATA, "the UTF-16 text is damaged; save it as UTF-8");
    return GRNN_OK;
}

static void release_utf16(void *state) {
    iconv_close(state);
}

grnn_status grnn_input_decode_utf16(grnn_input *input, grnn_error *error) {
    static const grnn_input_kind utf16_kind = {pull_utf16, release_utf16};
    if (!grnn_input_starts_with(input, "\xff\xfe") && !grnn_input_starts_with(input, "\xfe\xff"))
        return GRNN_OK;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return GRNN_FAIL_ERRNO(error, "convert UTF-16");
    GRNN_TRY(grnn_input_push(input, &utf16_kind, converter, error));
    input->is_recoded = true;
    return GRNN_OK;
}
