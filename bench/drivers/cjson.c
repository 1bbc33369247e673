#include "cJSON.h"
#include "driver.h"

int main(void)
{
    char *text = malloc(4 << 20), *end = text + sprintf(text, "[");
    for (int i = 0; i < 10000; i++)
        end += sprintf(end, "{ \"name\": \"entry \\\"%u\\\" \\u00e9 with a longer text\\n\", \"set\": %s,\n"
                            "  \"tags\": [\"a\", \"bc\", null], \"inner\": { \"key\": \"value\" } },\n",
                       (unsigned)next_random(), i % 3 ? "true" : "false");
    sprintf(end, "0]");
    for (int round = 0; round < 40; round++) {
        cJSON *tree = cJSON_Parse(text);
        char *printed = cJSON_Print(tree);
        cJSON_Minify(printed);
        mix(strlen(printed));
        cJSON *again = cJSON_Parse(printed);
        require(cJSON_Compare(tree, again, 0));
        cJSON_Delete(again);
        cJSON_Delete(tree);
        free(printed);
    }
    return report();
}
