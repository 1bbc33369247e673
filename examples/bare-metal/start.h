// What the start-up code and the program offer each other.
#pragma once

void reset(void);
void print(const char *text);

int main(void);
void on_tick(void);
