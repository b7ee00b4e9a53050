// A zip of nodes.csv and edges.csv, streamed. Its members have a fixed time, so its bytes do not
// vary.
#include <archive.h>
#include <archive_entry.h>

#include "formats/writer.h"

static ssize_t feed_member(void *zip, const char *bytes, size_t size) {
    return archive_write_data(zip, bytes, size) < 0 ? 0 : (ssize_t)size;
}

// A failure of the stream is left for the commit to report.
static la_ssize_t feed_stream(struct archive *zip, void *stream, const void *bytes, size_t size) {
    (void)zip;
    fwrite(bytes, 1, size, stream);
    return (la_ssize_t)size;
}

static bool add_member(struct archive *zip, const char *name, grnn_writer *write,
                       grnn_writing *writing) {
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return false;
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    bool has_header = archive_write_header(zip, entry) == ARCHIVE_OK;
    archive_entry_free(entry);
    writing->stream =
        has_header ? fopencookie(zip, "w", (cookie_io_functions_t){.write = feed_member}) : NULL;
    if (!writing->stream)
        return false;
    write(writing);
    bool is_whole = !ferror(writing->stream);
    return fclose(writing->stream) == 0 && is_whole;
}

grnn_status grnn_write_zip(grnn_writing *writing, grnn_error *error) {
    struct archive *zip = archive_write_new();
    bool is_written =
        zip && archive_write_set_format_zip(zip) == ARCHIVE_OK &&
        archive_write_set_options(zip, "compression-level=1") == ARCHIVE_OK &&
        archive_write_set_bytes_in_last_block(zip, 1) == ARCHIVE_OK &&
        archive_write_open(zip, writing->stream, NULL, feed_stream, NULL) == ARCHIVE_OK &&
        add_member(zip, "nodes.csv", grnn_write_node_table, writing) &&
        add_member(zip, "edges.csv", grnn_write_edge_table, writing) &&
        archive_write_close(zip) == ARCHIVE_OK;
    archive_write_free(zip);
    return is_written ? GRNN_OK : GRNN_FAIL(error, GRNN_NO_MEMORY, "out of memory for the zip");
}
