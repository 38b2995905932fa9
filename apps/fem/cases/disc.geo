// The upper half of the section of a disc, in millimetres: radius 200, thickness 10.
Point(1) = {0, 0, 0}; Point(2) = {200, 0, 0}; Point(3) = {200, 5, 0}; Point(4) = {0, 5, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Curve Loop(1) = {1:4}; Plane Surface(1) = {1};
Transfinite Curve{1, 3} = 21; Transfinite Curve{2, 4} = 2;
Transfinite Surface{1}; Recombine Surface{1};
Physical Surface("disc") = {1}; Physical Curve("midplane") = {1};
