// Preloaded into a program, this writes the KiB that its heap has in use to the file $HEAP_LOG,
// twenty times a second. Unlike the resident size, that figure falls when memory is freed.

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void *sample(void *log) {
    for (;;) {
        struct mallinfo2 heap = mallinfo2();
        fprintf(log, "%zu\n", (heap.uordblks + heap.hblkhd) / 1024);
        fflush(log);
        usleep(50000);
    }
}

__attribute__((constructor)) static void start(void) {
    pthread_t sampler;
    pthread_create(&sampler, NULL, sample, fopen(getenv("HEAP_LOG"), "w"));
}
