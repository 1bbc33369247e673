// flags: -Wformat
#include <stdio.h>
#include <time.h>

void read_all(char *text, char **allocated, int number, float single, double wide, const struct tm *when) {
    sscanf(text, "%d %*d %9[^]%] %f %lf %ms %hhx", &number, text, &single, &wide, allocated, text);
    scanf("%d", number); // warning: expects argument of type 'int *'
    scanf("%f", &wide); // warning: expects argument of type 'float *'
    scanf("%[a-z", text); // warning: no closing ']'
    strftime(text, 9, "%-d %Ey %%", when);
    strftime(text, 9, "%Q", when); // warning: unknown conversion
}
