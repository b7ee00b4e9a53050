// Stored as the header, the communities, the bundles, and the inside and outside degrees.
#include <stdlib.h>

#include "base/memory.h"
#include "model/network/network.h"

void grnn_network_free(grnn_network *network) {
    free(network->communities);
    free(network->bundles);
    grnn_histograms_free(&network->inside);
    grnn_histograms_free(&network->outside);
}

static void free_part(void *part) {
    grnn_network_free(part);
}

static void write_part(const void *part, grnn_record_writer *writer) {
    const grnn_network *network = part;
    const struct grnn_network_header *header = &network->header;
    grnn_record_write(writer, header, 1, sizeof *header);
    grnn_record_write(writer, network->communities, header->community_count,
                      sizeof(grnn_community));
    grnn_record_write(writer, network->bundles, header->bundle_count, sizeof(grnn_bundle));
    grnn_histograms_write(&network->inside, writer);
    grnn_histograms_write(&network->outside, writer);
}

static bool is_within(int64_t value, int64_t least, int64_t most) {
    return value >= least && value <= most;
}

static bool are_communities_possible(const grnn_network *network) {
    const struct grnn_network_header *header = &network->header;
    int64_t nodes = header->isolated_nodes, joined = 0;
    for (int64_t i = 0; i < header->community_count; i++) {
        grnn_community community = network->communities[i];
        if (community.nodes < 1 || !is_within(community.component, GRNN_POOLED, i) ||
            !is_within(community.ends, 0, 2 * header->edges))
            return false;
        nodes += community.nodes;
        joined += community.component != GRNN_POOLED;
    }
    return nodes == header->nodes && joined > 0;
}

static bool are_bundles_possible(const grnn_network *network) {
    const struct grnn_network_header *header = &network->header;
    int64_t edges_left = header->edges;
    for (int64_t i = 0; i < header->bundle_count; i++) {
        grnn_bundle bundle = network->bundles[i];
        if (!is_within(bundle.left, 0, 2 * header->community_count - 1) ||
            !is_within(bundle.right, 0, 2 * header->community_count - 1) ||
            !is_within(bundle.edges, 1, edges_left) ||
            network->communities[bundle.left / 2].component == GRNN_POOLED ||
            network->communities[bundle.right / 2].component == GRNN_POOLED)
            return false;
        edges_left -= bundle.edges;
    }
    return true;
}

// A histogram is dealt to however many nodes it stands for, so one that counted too few could fill
// a sample with hubs, far past the edges that were checked against the limit.
static bool are_degrees_possible(const grnn_network *network) {
    const struct grnn_network_header *header = &network->header;
    const grnn_histograms *inside = &network->inside, *outside = &network->outside;
    for (int64_t i = 0; i < header->community_count; i++) {
        int64_t even = grnn_histograms_total(inside, 2 * i);
        int64_t odd = grnn_histograms_total(inside, 2 * i + 1);
        if (network->communities[i].component != GRNN_POOLED &&
            (even + odd != network->communities[i].nodes || even == 0 ||
             (odd > 0) != (header->is_bipartite != 0)))
            return false;
    }
    int64_t kinds[2 * GRNN_MOST_BINS] = {0};
    double ends = 0;
    for (const grnn_bin_cell *cell = inside->cells; cell < inside->cells + inside->count; cell++) {
        kinds[2 * cell->bin + cell->owner % 2] += cell->nodes;
        ends += (double)(grnn_bin_start(cell->bin) * cell->nodes);
    }
    for (const grnn_bin_cell *cell = outside->cells; cell < outside->cells + outside->count;
         cell++) {
        kinds[cell->owner] -= cell->nodes;
        ends += (double)(grnn_bin_start(cell->bin) * cell->nodes);
    }
    for (int kind = 0; kind < GRNN_COUNT(kinds); kind++)
        if (kinds[kind] != 0)
            return false;
    return ends <= 2 * (double)header->edges;
}

static grnn_status read_part(void *part, int64_t profiles, grnn_record_reader *reader,
                             grnn_error *error) {
    grnn_network *network = part;
    struct grnn_network_header *header = &network->header;
    GRNN_TRY(grnn_record_read(reader, header, 1, sizeof *header, error));
    if (header->community_count != profiles || !is_within(header->nodes, 2, INT32_MAX) ||
        !is_within(header->edges, 1, header->nodes * (header->nodes - 1) / 2) ||
        !is_within(header->isolated_nodes, 0, header->nodes) ||
        !is_within(header->texture.top_class, 0, GRNN_DEGREE_CLASSES - 1))
        return GRNN_FAIL_DAMAGED(error, reader, "its network's size is impossible");
    network->communities = grnn_record_read_array(reader, profiles, sizeof(grnn_community), error);
    if (!network->communities)
        return error->status;
    network->bundles =
        grnn_record_read_array(reader, header->bundle_count, sizeof(grnn_bundle), error);
    if (!network->bundles)
        return error->status;
    if (!are_communities_possible(network) || !are_bundles_possible(network))
        return GRNN_FAIL_DAMAGED(error, reader, "its communities are impossible");
    GRNN_TRY(grnn_histograms_read(&network->inside, 2 * profiles, header->nodes, reader, error));
    GRNN_TRY(grnn_histograms_read(&network->outside, 2LL * GRNN_MOST_BINS, header->nodes, reader,
                                  error));
    if (!are_degrees_possible(network))
        return GRNN_FAIL_DAMAGED(error, reader, "its degrees do not fit its communities");
    return GRNN_OK;
}

static void describe_part(const void *part, json_t *description) {
    const grnn_network *network = part;
    if (!network)
        return;
    json_object_set_new(description, "training_graphs", json_integer(1));
    json_object_set_new(description, "communities", json_integer(network->header.community_count));
}

const grnn_part_kind grnn_network_part = {sizeof(grnn_network), read_part, write_part, free_part,
                                          describe_part};
