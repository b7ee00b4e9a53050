#include "model/sparse/frontier.h"

void grnn_walk_save(const grnn_walk *walk, grnn_walk_store store) {
    for (int32_t node = 0; node < walk->arrival; node++) {
        const grnn_link *links = walk->links + walk->nodes[node].first_link;
        for (int32_t i = 0; i < walk->nodes[node].links && links[i].node < node; i++)
            *store.edges++ = (grnn_edge){store.first_node + links[i].node, store.first_node + node};
        if (store.stubs)
            store.stubs[node] = walk->nodes[node].stubs;
    }
}

void grnn_walk_replay(grnn_walk *walk, grnn_walk_store store, int32_t arrivals) {
    // A node announced the stubs that it has left, and those that later nodes took.
    const grnn_edge *edge = store.edges, *end = edge;
    for (; arrivals > 0 && end < edge + walk->goal.edges && end->u != end->v; end++)
        store.stubs[end->u - store.first_node]++;
    for (int32_t node = 0; node < arrivals; node++) {
        if (node > 0)
            grnn_walk_arrive(walk, false);
        for (; edge < end && edge->v - store.first_node == node; edge++)
            if (edge->u - store.first_node != walk->anchor)
                grnn_walk_link(walk, edge->u - store.first_node);
        grnn_walk_announce(walk, store.stubs[node]);
    }
}
