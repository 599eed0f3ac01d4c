// Plays at random, from the game's seed. A bot that reads the view will want a JSON library.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *line = NULL, *at;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        if (strstr(line, "\"type\":\"start\"") && (at = strstr(line, "\"seed\":"))) srand48(atoll(at + 7));
        if (!strstr(line, "\"type\":\"choose\"") || !(at = strstr(line, "\"legal\":["))) continue;
        char *chosen = NULL;
        at += 9;
        for (int seen = 1; *at == '"'; seen++) {
            if (lrand48() % seen == 0) chosen = at + 1;
            at = strchr(at + 1, '"');
            *at = '\0';
            at += 2;
        }
        puts(chosen);
        fflush(stdout);
    }
}
