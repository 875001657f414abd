/* The opponent plays a match against itself. A game would ask its player at one of the seats. */
#include <stdio.h>

#include "sunwise.h"

int main(void) {
    sunwise_match *match = sunwise_new();
    int32_t scores[SUNWISE_PLAYERS], result = sunwise_start(match, 7, -1, NULL, 0);

    while (result >= 0 && sunwise_seat(match) != SUNWISE_OVER)
        result = sunwise_play(match, sunwise_choose(match));
    if (result < 0) {
        fprintf(stderr, "%s\n", sunwise_error_text(result));
        return 1;
    }

    sunwise_view(match, 0, SUNWISE_FIELD_SCORES, 0, scores, SUNWISE_PLAYERS);
    for (int seat = 0; seat < SUNWISE_PLAYERS; seat++)
        printf("seat %d: %d\n", seat, scores[seat]);
    sunwise_free(match);
    return 0;
}
