#include "driver.h"
#include "mujs.h"

int main(int argc, char **argv)
{
    js_State *state = js_newstate(NULL, NULL, 0);
    js_loadfile(state, argv[1]);
    js_pushundefined(state);
    js_call(state, 0);
    const char *result = js_tostring(state, -1);
    mix_bytes(result, strlen(result));
    return report();
}
