// A backslash and newline may cut any token.
#def\
ine lo\
ng_name\
(x) [x]
long_name(1) 1\
2.\
e\
+3 "a \
b\\
n" L\
'x' <\
<\
= .\
..  ..\
. -\
> /\
* comment *\
/ after /\
/ gone \
  too
%:define digraph <%%>
digraph __LI\
NE__
