#include "driver.h"
#include "expat.h"

static void on_start(void *unused, const char *name, const char **attributes)
{
    mix(name[0]);
    for (; *attributes; attributes++)
        mix(**attributes);
}

static void on_text(void *unused, const char *text, int size) { mix(size); }

int main(void)
{
    char *document = malloc(4 << 20), *end = document + sprintf(document, "<list xmlns:n='urn:names'>");
    for (int i = 0; i < 20000; i++) {
        unsigned kind = next_random() % 50, number = next_random();
        end += sprintf(end, "<item%u id='%d' n:key=\"k%u\">caf\xc3\xa9 &amp; text %u<!-- note --><empty/></item%u>\n",
                       kind, i, number % 999, number, kind);
    }
    end += sprintf(end, "</list>");
    for (int round = 0; round < 40; round++) {
        XML_Parser parser = round % 2 ? XML_ParserCreate(NULL) : XML_ParserCreateNS(NULL, '|');
        XML_SetHashSalt(parser, 1);
        XML_SetStartElementHandler(parser, on_start);
        XML_SetCharacterDataHandler(parser, on_text);
        require(XML_Parse(parser, document, end - document, 1) == XML_STATUS_OK);
        XML_ParserFree(parser);
    }
    return report();
}
