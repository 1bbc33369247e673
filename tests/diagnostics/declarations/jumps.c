void f(int n) {
    break;    // error: outside a loop or switch
    case 1:;  // error: outside a switch
    switch (n) {
    case 1 ... 5: // note: the other case is here
    case 3:       // error: duplicate case value 3
    case n:       // error: not an integer constant
        continue; // error: outside a loop
    }
    goto inside;     // error: jump into the scope of 'sized'
    goto expression; // error: jump into a statement expression
    n = ({ expression: 1; });
    int sized[n]; // note: 'sized' is declared here
inside:; // note: previous definition is here
inside:; // error: redefinition of the label 'inside'
}
