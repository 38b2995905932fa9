// A steel angle bracket, in millimetres: bolted to a wall, with a pin through its shelf.
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 80, 40, 8};
Box(2) = {0, 0, 0, 8, 40, 60};
BooleanUnion(3) = {Volume{1}; Delete;}{Volume{2}; Delete;};
Cylinder(4) = {55, 20, -1, 0, 0, 10, 5.5};
Cylinder(5) = {-1, 20, 42, 10, 0, 0, 5.5};
BooleanDifference(6) = {Volume{3}; Delete;}{Volume{4, 5}; Delete;};
e = 0.01;
corner() = Curve In BoundingBox{8 - e, -e, 8 - e, 8 + e, 40 + e, 8 + e};
Fillet{6}{corner()}{5}

Physical Volume("steel") = Volume{:};
Physical Surface("bolt") = Surface In BoundingBox{-e, 14, 36, 8 + e, 26, 48};
Physical Surface("pin") = Surface In BoundingBox{49, 14, -e, 61, 26, 8 + e};
Physical Surface("wall") = Surface In BoundingBox{-e, -e, -e, e, 40 + e, 60 + e};

Mesh.MeshSizeMax = 6;
Mesh.MeshSizeFromCurvature = 12;
Mesh.ElementOrder = 2;
