package validation

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"clsim/internal/workload"
)

// imageCases is a workload for testdata/images.cl, in which every launch has an output of its own.
type imageCases struct{ buffers, images, launches string }

func (c *imageCases) launch(kernel, name, outputType, args string) {
	c.buffers += fmt.Sprintf("  %s: {type: %s, count: 256}\n", name, outputType)
	c.launches += fmt.Sprintf("  - {kernel: %s, global: 64, local: 64, args: [%s, at, %s]}\n", kernel, args, name)
}

func (c *imageCases) load(t *testing.T) *workload.Workload {
	source, err := filepath.Abs("testdata/images.cl")
	check(t, err)
	path := filepath.Join(t.TempDir(), "images.yaml")
	check(t, os.WriteFile(path, fmt.Appendf(nil, "source: %s\nbuffers:\n  at: {type: float4, count: 64, init: random}\n%simages:\n%slaunches:\n%s",
		source, c.buffers, c.images, c.launches), 0o644))
	return load(t, path, "")
}

func TestSamplersGiveWhatPoCLGives(t *testing.T) {
	var c imageCases
	for _, image := range [][2]string{{"1d", "5"}, {"1d_array", "5, 3"}, {"2d", "5, 3"}, {"2d_array", "5, 3, 4"}, {"3d", "5, 3, 4"}} {
		shape := image[0]
		c.images += fmt.Sprintf("  im%s: {size: [%s], type: unorm_int8, init: random, max: 256}\n", shape, image[1])
		for _, filter := range []string{"nearest", "linear"} {
			for _, mode := range [][3]string{{"clamp", "false", "4"}, {"clamp_to_edge", "false", "4"}, {"clamp", "true", "1"}, {"repeat", "true", "2"}, {"mirrored_repeat", "true", "2"}} {
				if mode[1] == "true" && strings.HasSuffix(shape, "array") {
					continue // PoCL scales the layer too, which the specification does not; host's tests have its formula
				}
				c.launch("sample_"+shape, strings.Join([]string{filter, shape, mode[0], mode[1]}, "_"), "float",
					fmt.Sprintf("im%s, {filter: %s, address: %s, normalized: %s}, %s", shape, filter, mode[0], mode[1], mode[2]))
			}
		}
	}
	w := c.load(t)
	want := onPoCL(t, w)
	eachMachine(t, func(t *testing.T, g machine) { g.simulate(t, w).equals(t, want, tolerance{ulps: 16, floor: 1}) })
}

func TestPixelsAreConvertedAsPoCLConvertsThem(t *testing.T) {
	var c imageCases
	for _, format := range [][4]string{
		{"rgba", "unorm_int8", "f", "256"}, {"bgra", "unorm_int8", "f", "256"}, {"argb", "unorm_int8", "f", "256"}, {"a", "unorm_int16", "f", "65536"},
		{"rgba", "snorm_int8", "f", "128"}, {"rgba", "snorm_int16", "f", "32768"}, {"rgba", "half_float", "f", "9"}, {"rgba", "float", "f", "9"},
		{"rgba", "signed_int8", "i", "128"}, {"rgba", "signed_int16", "i", "32768"}, {"rgba", "signed_int32", "i", "1e9"},
		{"rgba", "unsigned_int8", "ui", "256"}, {"rgba", "unsigned_int16", "ui", "65536"}, {"rgba", "unsigned_int32", "ui", "4e9"},
	} {
		name := format[0] + "_" + format[1]
		for _, side := range []string{"from", "to"} {
			c.images += fmt.Sprintf("  %s_%s: {size: [4, 4, 4], order: %s, type: %s, init: random, max: %s}\n", side, name, format[0], format[1], format[3])
		}
		c.launch("convert_"+format[2], name, map[string]string{"f": "float", "i": "int", "ui": "uint"}[format[2]], "from_"+name+", to_"+name)
	}
	w := c.load(t)
	want := onPoCL(t, w)
	eachMachine(t, func(t *testing.T, g machine) { g.simulate(t, w).equals(t, want, tolerance{ulps: 2}) })
}
