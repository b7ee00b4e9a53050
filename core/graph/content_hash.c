#include "graph/content_hash.h"

#include <sodium.h>
#include <string.h>

// Ledgers hold these hashes, so any change here hands every dataset a fresh budget.
static uint64_t sum_neighborhoods(const grnn_graph *graph) {
    uint64_t sum = 0;
    for (int32_t node = 0; node < graph->nodes; node++) {
        uint64_t around = 0;
        for (int64_t i = graph->offsets[node]; i < graph->offsets[node + 1]; i++)
            around += grnn_mix(grnn_graph_degree(graph, graph->neighbors[i]));
        sum += grnn_mix(around); // 0 for a node without edges
    }
    return sum;
}

grnn_status grnn_collection_hash(const grnn_collection *collection, const char *hex_key,
                                 grnn_content_hash hash, grnn_error *error) {
    if (sodium_init() < 0)
        return GRNN_FAIL(error, GRNN_IO, "cannot start libsodium");
    unsigned char key[crypto_generichash_KEYBYTES_MAX], digest[sizeof(grnn_content_hash) / 2];
    size_t key_size;
    if (sodium_hex2bin(key, sizeof key, hex_key, strlen(hex_key), NULL, &key_size, NULL) != 0 ||
        key_size < crypto_generichash_KEYBYTES_MIN)
        return GRNN_FAIL_PARAM(error, "hash_key", "hash_key must be 16 to 64 bytes in hex");
    uint64_t sums[2] = {0};
    for (int64_t i = 0; i < collection->count; i++) {
        sums[0] += collection->graphs[i].edges;
        sums[1] += sum_neighborhoods(&collection->graphs[i]);
    }
    crypto_generichash(digest, sizeof digest, (const unsigned char *)sums, sizeof sums, key,
                       key_size);
    sodium_bin2hex(hash, sizeof(grnn_content_hash), digest, sizeof digest);
    return GRNN_OK;
}
