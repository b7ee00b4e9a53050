// Classes on a sample's nodes, and the counts that they should come to.
#pragma once

#include "model/attributes/tables.h"

// The target of a class that such nodes never had.
#define GRNN_SHUNNED (-1.f)

// Each is against a weight of 1 on the mixing.
typedef struct {
    double groups;   // the groups' classes, for each edge that a node has
    double sameness; // the share of edges inside a class
    bool is_loose;   // a small class may gain or lose a node or two
} grnn_priorities;

// Only the classes and groups that the graph has are numbered, so that a small graph costs little.
typedef struct {
    const grnn_graph *graph;
    grnn_random *random;
    int32_t class_count, group_count;
    uint8_t *classes; // [nodes]
    int32_t *groups;  // [nodes]: nodes of one kind, degree bin and side

    float *group_targets; // [groups, classes]: nodes
    double *mixing;       // [classes, classes]: ends of edges
    grnn_priorities priorities;
    uint8_t sides[GRNN_MAX_LABELS]; // a node takes no class of another side
} grnn_assignment;

// Deals the classes anew, to whole communities as far as their totals allow.
grnn_status grnn_assignment_follow_communities(grnn_assignment *assignment, grnn_error *error);

// Moves and swaps classes towards the targets, in a bounded number of passes. Totals hardly change.
grnn_status grnn_assignment_improve(grnn_assignment *assignment, grnn_error *error);
