// NAFEMS T3: a bar 0.1 long, in metres.
//   gmsh -1 -order 2 -setnumber h 0.005 t3.geo
If (!Exists(h)) h = 0.005; EndIf

Point(1) = {0,   0, 0, h};
Point(2) = {0.1, 0, 0, h};
Line(1) = {1, 2};

Physical Curve("bar", 1) = {1};
Physical Point("cold", 2) = {1};
Physical Point("driven", 3) = {2};
