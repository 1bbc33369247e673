Draws the numbers from 255 down to 1 with a hash for each prime
It divides by counting and so takes some hundred million steps

Cells: 0 number; 1 divisor; 2 rest; 3 countdown; 4 and 5 for its zero test; 6 spare; 7 divisors; 8 and 9 for its test;
10 character

-[                                      for each number
  >-[                                   for each divisor
    <[->>+>>>>+<<<<<<]>>>>>>[-<<<<<<+>>>>>>]<<<<<        rest = number
    [->>+>>>+<<<<<]>>>>>[-<<<<<+>>>>>]<<<<               countdown = divisor
    [->-                                count both down
      >+<[>-]>[-                        when the countdown ends
        <<<[->>+>>>+<<<<<]>>>>>[-<<<<<+>>>>>]<<          start it again
      >]<<<
    ]
    <[->>->>>+<<<<<]>>>>>[-<<<<<+>>>>>]<<<               the countdown less the divisor
    >+<[>-]>[->>>+<<<>]<<[-]            is zero if the divisor divides
  <<-]
  >>>>>>>>+++++[->+++++++++<]>+<<<      a dot
  -->+<[>-]>[->>-----------<<>]<<[-]    becomes a hash if there were two divisors
  >>>.[-]<<<<<<<<<<
-]
++++++++++.
