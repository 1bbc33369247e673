// flags: -Wundef
#if 1 / 0 // error: division by zero
#elif // error: expected a value
#elif (1 // error: expected ')'
#elif 1 2 // error: expected an operator
#elif 1.5 // error: expected an integer constant
#elif defined 3 // error: expected a macro's name
#elif unknown // warning: 'unknown' is not defined
#elif 0 && unevaluated
#else
#else // error: #else after #else
#endif label // warning: extra tokens at end of #endif
#endif // error: #endif without #if
#ifdef x // error: unterminated conditional
