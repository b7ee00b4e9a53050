// Setting up grnn_query_mixing and reading its answer, from degrees that are already released.
#pragma once

#include "privacy/degree_fit.h"
#include "privacy/edge_queries.h"

// Capped at the mean degree, to see whether the many nodes below it keep to themselves.
grnn_degree_clip grnn_clip_low(const grnn_degrees *degrees);

// Capped as high as the noise at this epsilon allows, to see whom the hubs link to.
grnn_degree_clip grnn_clip_high(const grnn_degrees *degrees, double epsilon);

// The correlation of the clipped degrees at an edge's ends. An answer that is mostly noise is drawn
// towards 0; `epsilon` is infinite for an exact one.
double grnn_clipped_correlation(const grnn_degrees *degrees, grnn_degree_clip clip, int64_t answer,
                                double epsilon);

// The share of the variance of an end's degree that its clipped degree accounts for. Times the
// above it is the assortativity, if the rest is unrelated to the other end.
double grnn_clip_explains(const grnn_degrees *degrees, grnn_degree_clip clip);
