/* A game whose matches take 30 ms of processor time, as a program that speaks the jobs protocol. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
    FILE *jobs = fopen(getenv("WORKBENCH_JOBS"), "r"), *results = fopen(getenv("WORKBENCH_RESULTS"), "a");
    char line[4096];
    int id, seed;
    while (fgets(line, sizeof line, jobs) && sscanf(line, "{\"id\": %d, \"seed\": %d", &id, &seed) == 2) {
        for (clock_t end = clock() + 0.030 * CLOCKS_PER_SEC; clock() < end;) {}
        fprintf(results, "{\"id\": %d, \"scores\": [%d, %d], \"seconds\": 10}\n", id, seed % 5, seed % 7);
        fflush(results);
    }
}
