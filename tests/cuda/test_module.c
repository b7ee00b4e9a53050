// test_module MODULE: the conformance suite on a CUDA module, real or emulated, and the promises
// that only a device can break.
#include <dlfcn.h>
#include <pthread.h>

#include "../core/check.h"
#include "../core/conformance/conformance.h"
#include "cuda/module.h"

enum { EXIT_SKIPPED = 77 };

static const grnn_cuda_module *module;

static grnn_backend *open_backend(grnn_cuda_settings settings) {
    grnn_backend *backend;
    CHECK_OK(module->open(&backend, &settings, &failure));
    return backend;
}

// On a thread that did not open the context, and has chosen no GPU.
static void *conform(void *backend) {
    static uint64_t hash;
    hash = conformance_run(backend);
    return &hash;
}

static void test_conforms_and_repeats(grnn_backend *backend) {
    pthread_t thread;
    void *hash;
    CHECK(pthread_create(&thread, NULL, conform, backend) == 0 && pthread_join(thread, &hash) == 0);
    CHECK(conformance_run(backend) == *(uint64_t *)hash);
}

// Uploads of several sizes, with no wait between them, go round the staging memory many times.
static void test_uploads_do_not_keep_the_hosts_memory(grnn_backend *backend, grnn_backend *other) {
    enum { COUNT = 3000000 };
    GRNN_AUTO_FREE int32_t *host = checked_calloc(COUNT, sizeof *host);
    void *device;
    CHECK_OK(backend->table->allocate(backend, COUNT * sizeof *host, &device, &failure));
    for (int32_t first = 0, count = 1; first < COUNT; first += count) {
        count = GRNN_MIN(count * 3 % 700001, COUNT - first);
        for (int32_t i = 0; i < count; i++)
            host[i] = first + i;
        backend->table->upload(backend, (int32_t *)device + first, host, count * 4LL);
    }
    CHECK_OK(backend->table->download(backend, host, device, 0, &failure));
    CHECK_OK(other->table->download(other, host, device, COUNT * sizeof *host, &failure));
    for (int32_t i = 0; i < COUNT; i++)
        CHECK(host[i] == i);
    other->table->release(other, device);
}

static void test_a_lack_of_memory_is_no_fault(grnn_backend *backend) {
    void *memory;
    CHECK_FAILS(backend->table->allocate(backend, 1LL << 44, &memory, &failure), GRNN_NO_MEMORY,
                "out of memory");
    CHECK_OK(backend->table->allocate(backend, 1, &memory, &failure));
    CHECK((uintptr_t)memory % GRNN_ALIGNMENT == 0);
    backend->table->release(backend, memory);
}

// A fork reads what its parent has waited for, and its own work is done once it is closed.
static void test_forks_share_memory_and_finish_their_work(grnn_backend *first,
                                                          grnn_backend *second) {
    const grnn_backend_table *table = first->table;
    int32_t values[2] = {7, 0};
    void *memory;
    CHECK_OK(table->allocate(first, sizeof values, &memory, &failure));
    table->upload(first, memory, values, sizeof values);
    CHECK_OK(table->download(first, NULL, memory, 0, &failure));
    grnn_backend *fork, *again;
    CHECK_OK(table->fork(first, &fork, &failure));
    test_a_lack_of_memory_is_no_fault(fork);
    table->copy(fork, (int32_t *)memory + 1, memory, sizeof *values);
    table->close(fork);
    CHECK_OK(table->download(first, values, memory, sizeof values, &failure));
    CHECK(values[1] == 7);
    table->release(first, memory);

    CHECK_OK(table->fork(second, &again, &failure));
    CHECK(again == fork); // or each context would hoard its own
    table->close(again);
}

static void test_training_leaves_room_for_the_sampler(grnn_backend *sampler) {
    // More than half the device, so that the rest cannot hold as much again.
    int64_t budget = sampler->table->available_bytes(sampler) / 3 * 4;
    grnn_backend *trainer = open_backend((grnn_cuda_settings){.resident_bytes = budget});
    void *memory;
    CHECK(trainer->table->available_bytes(trainer) < budget);
    CHECK_FAILS(trainer->table->allocate(trainer, budget, &memory, &failure), GRNN_NO_MEMORY,
                "out of memory");
    trainer->table->close(trainer);
}

// A batch of one-node graphs has no rows.
static void test_empty_operations_do_nothing(grnn_backend *backend) {
    const grnn_backend_table *table = backend->table;
    void *memory;
    double loss = 1;
    CHECK_OK(table->allocate(backend, GRNN_ALIGNMENT, &memory, &failure));
    table->clear(backend, memory, sizeof loss);
    table->clear(backend, memory, 0);
    table->copy(backend, memory, memory, 0);
    table->upload(backend, memory, NULL, 0);
    grnn_linear_op linear = {{0, 3, 5}, .x = memory};
    table->linear(backend, &linear);
    table->linear_backward(backend, &linear);
    grnn_recurrence_op recurrence = {.hidden = {0, 16, 48}};
    table->recurrence(backend, &recurrence);
    table->recurrence_backward(backend, &recurrence);
    table->spread(backend, &(grnn_spread_op){.columns = 1});
    table->spread_backward(backend, &(grnn_spread_op){.columns = 1});
    table->softmax_loss(backend, &(grnn_softmax_loss_op){.loss = memory});
    table->bit_loss(backend, &(grnn_bit_loss_op){{.width = 1}, .loss = memory});
    table->decoder_loss(backend, &(grnn_decoder_loss_op){{.width = 1}, .loss = memory});
    table->sample_rows(backend, &(grnn_sample_rows_op){0});
    table->adam(backend, &(grnn_adam_op){0});
    CHECK_OK(table->download(backend, &loss, memory, sizeof loss, &failure));
    CHECK(loss == 0);
    table->release(backend, memory);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    void *library = dlopen(argv[1], RTLD_NOW);
    CHECK_THAT(library, "%s", dlerror());
    module = dlsym(library, GRNN_CUDA_SYMBOL);
    CHECK(module && strcmp(module->interface, GRNN_CUDA_INTERFACE) == 0);
    int gpus;
    if (module->count_gpus(&gpus, &failure) != GRNN_OK) {
        printf("skipped: %s\n", failure.message);
        return EXIT_SKIPPED;
    }
    grnn_backend *backend = open_backend((grnn_cuda_settings){.is_sampler = true});
    grnn_backend *other = open_backend((grnn_cuda_settings){.is_sampler = true});
    test_empty_operations_do_nothing(backend);
    test_uploads_do_not_keep_the_hosts_memory(backend, other);
    test_forks_share_memory_and_finish_their_work(backend, other);
    test_training_leaves_room_for_the_sampler(backend);
    test_conforms_and_repeats(backend);
    test_a_lack_of_memory_is_no_fault(backend);
    printf("conforms: %s\n", backend->name);
    other->table->close(other);
    backend->table->close(backend);
}
