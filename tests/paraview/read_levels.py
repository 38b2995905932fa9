"""Run by pvpython: prints what ParaView sees in the indexes of adaptive grids, as JSON."""
import json
import sys

from paraview import servermanager, simple

seen = {}
for index in sys.argv[1:]:
    reader = simple.OpenDataFile(index)
    times = list(reader.TimestepValues)
    reader.UpdatePipeline(times[-1])
    facts = reader.GetDataInformation()
    seen[index] = {"times": times, "type": facts.GetDataSetTypeAsString(),
                   "bounds": facts.GetBounds(), "probes": []}
    for place in (1.3, 2.2, 3.1), (47.5, 48.5, 17.5):
        probe = simple.ProbeLocation(Input=reader)
        probe.ProbeType.Center = [x if facts.GetBounds()[2 * axis] > 0 else 0.1
                                  for axis, x in enumerate(place)]
        values = servermanager.Fetch(probe).GetPointData().GetArray("u% (height)")
        seen[index]["probes"].append(values and values.GetValue(0))
with open("seen.json", "w") as file:
    json.dump(seen, file)
