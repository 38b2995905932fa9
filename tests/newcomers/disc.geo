SetFactory("OpenCASCADE");
Disk(1) = {0, 0, 0, 10};
Physical Surface("habitat") = {1};
Physical Curve("rim") = {1};
Mesh.MeshSizeMax = 2;
