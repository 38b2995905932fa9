// A rod of 1 x 0.01 x 0.01, in 100 cubes.
Point(1) = {0, 0, 0};
edge[] = Extrude {0, 0.01, 0} { Point{1}; Layers{1}; };
end[] = Extrude {0, 0, 0.01} { Curve{edge[1]}; Layers{1}; Recombine; };
rod[] = Extrude {1, 0, 0} { Surface{end[1]}; Layers{100}; Recombine; };
Physical Volume("rod") = {rod[1]}; Physical Surface("clamped") = {end[1]};
