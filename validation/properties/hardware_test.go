package properties

import (
	"encoding/json"
	"fmt"
	"os"

	"pgregory.net/rapid"

	"clsim/configs"
)

type keys = map[string]any

func among[T any](t *rapid.T, label string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, label)
}

// doubling draws low, twice that, and so on up to high.
func doubling(t *rapid.T, label string, low, high int) int {
	var values []int
	for n := low; n <= high; n *= 2 {
		values = append(values, n)
	}
	return among(t, label, values...)
}

// drawHardware keeps only a preset's operation timings. Launches cost next to nothing, so that
// the bounds on time are close.
func drawHardware(t *rapid.T, kind, path string) *configs.Hardware {
	file, device, caches := keys{}, keys{}, keys{}
	switch kind {
	case "gpu":
		file["extends"], caches["l1"], caches["l2"] = "r9nano", nil, nil
		device = keys{
			"compute_units": rapid.IntRange(1, 5).Draw(t, "units"), "wavefront_size": doubling(t, "width", 8, 64),
			"schedulers": among(t, "schedulers", 1, 2, 4), "issue_interval": among(t, "issue", 0.5, 1, 2, 8),
			"stores_in_flight": among(t, "stores", 1, 15), "merges_stores": rapid.Bool().Draw(t, "merges"),
			"dispatch": keys{"launch_latency": 1, "group_latency": 1},
		}
	case "cpu":
		file["extends"], caches["l1"], caches["l2"], caches["l3"] = "i7-4510u", nil, nil, nil
		device = keys{
			"cores": rapid.IntRange(1, 4).Draw(t, "cores"), "threads_per_core": among(t, "threads", 1, 2),
			"lanes": among(t, "lanes", 8, 16), "issue_width": among(t, "issue", 1, 2, 4),
			"window": among(t, "window", 32, 192), "store_buffer": among(t, "stores", 4, 42),
			"dispatch": keys{"launch_latency": 1, "group_latency": 1},
		}
	case "fpga":
		file["extends"], caches["load_cache"] = "arria10", nil
		device = keys{
			"launch_latency": 1, "groups_in_flight": among(t, "groups", 1, 16),
			"global_memory": keys{"word": doubling(t, "word", 4, 128), "burst": among(t, "burst", 1, 4, 16)},
		}
	}
	private, shared := rapid.IntRange(0, 2).Draw(t, "private levels"), rapid.IntRange(0, 2).Draw(t, "shared levels")
	next := "main"
	for level := private + shared - 1; level >= 0; level-- {
		name := fmt.Sprint("level", level)
		caches[name], next = drawCache(t, level < private, next), name
	}
	device["next"] = next
	file["devices"], file["caches"], file["memories"] = keys{kind: device}, caches, keys{"main": drawMemory(t)}
	file["pipes"] = keys{"protocol": among(t, "protocol", "streaming", "amd", "intel")}

	text, err := json.Marshal(file) // in the order of the names, so from the device to the memory
	check(t, err)
	t.Logf("%s", text)
	check(t, os.WriteFile(path, text, 0o644))
	hw, err := configs.Load(path)
	check(t, err)
	return hw
}

func drawCache(t *rapid.T, private bool, next string) keys {
	line := doubling(t, "line", 32, 256)
	sector, interleave := doubling(t, "sector", 32, line), doubling(t, "interleave", line, 2*line)
	ways, banks := among(t, "ways", 1, 2, 3, 8), among(t, "banks", 1, 2, 3, 4)
	c := keys{
		"private": private, "next": next, "line": line, "sector": sector, "fetch": doubling(t, "fetch", sector, line),
		"ways": ways, "banks": banks, "interleave": interleave, "size": ways * banks * interleave * among(t, "sets", 1, 3, 8, 64),
		"index": among(t, "index", "plain", "hashed"), "replacement": among(t, "replacement", "lru", "fifo", "random"),
		"write_policy": among(t, "writes", "write-back", "write-through", "write-around", "write-evict"),
		"mshrs":        among(t, "mshrs", 64, 8, 1), "latency": among(t, "latency", 1, 10, 60),
		"bandwidth": among(t, "bandwidth", 0, 0.5, 4, 32), "link_bandwidth": among(t, "link", 0, 1, 32),
	}
	if c["write_policy"] == "write-back" {
		c["dirty_ways"] = rapid.IntRange(1, ways).Draw(t, "dirty ways")
	}
	if !private && banks%2 == 0 {
		c["partitions"] = keys{"count": among(t, "partitions", 1, 2), "latency": 20}
	} else if rapid.IntRange(0, 3).Draw(t, "prefetcher") == 3 {
		c["prefetch"] = keys{"streams": 4, "distance": among(t, "distance", 2, 8), "degree": 2, "page": 4096}
	}
	return c
}

func drawMemory(t *rapid.T) keys {
	return keys{
		"standard": among(t, "standard", "ddr3", "ddr4", "gddr5", "hbm1", "hbm2", "hbm3"),
		"clock":    among(t, "clock", "400MHz", "1GHz"), "latency": among(t, "wires", "0", "50ns"),
		"channels": among(t, "channels", 1, 2, 3, 8), "interleave": doubling(t, "channel interleave", 128, 1024),
		"bank_groups": doubling(t, "bank groups", 1, 4), "banks_per_group": doubling(t, "DRAM banks", 1, 8),
		"row_size": doubling(t, "row", 1024, 4096), "burst_bytes": doubling(t, "burst bytes", 32, 64),
		"burst_cycles":  among(t, "burst cycles", 16, 16, 4, 1),
		"hash_channels": rapid.Bool().Draw(t, "hash channels"), "hash_banks": rapid.Bool().Draw(t, "hash banks"),
		"read_queue": among(t, "read queue", 64, 2), "write_queue": among(t, "write queue", 64, 2),
		"refresh": rapid.Bool().Draw(t, "refresh"),
	}
}
