package workload

import (
	"os"
	"strings"
	"testing"
)

func withImages(t *testing.T, rest string) {
	t.Helper()
	inFolder(t, "k.cl", `kernel void shift(read_only image2d_t from, sampler_t s, write_only image2d_t to) {
		int2 at = (int2)(get_global_id(0), get_global_id(1));
		write_imagef(to, at, read_imagef(from, s, (convert_float2(at) + (float2)(1, 0.5f)) / 2));
	}`, "w.yaml", "source: k.cl\nbuffers: {plain: {type: int, count: 4}}\n"+rest)
}

func TestImagesAreFilledSwappedCheckedAndDumpedLikeBuffers(t *testing.T) {
	withImages(t, `
images:
  old: {size: [2, 2], order: CL_R, type: unorm_int8, values: [[0, 40], [100, 200]]}
  new: {size: [2, 2], order: r, type: unorm_int8}
launches:
  - repeat: 2
    swap: [old, new]
    loop: [{kernel: shift, global: [2, 2], args: [old, {address: clamp, filter: linear, normalized: true}, new]}]
expect: {old: {values: [20, 10, 125, 50]}, new: {values: [20, 20, 150, 100]}}`)
	o, err := run(t, "w.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if err := o.Dump("out"); err != nil {
		t.Fatal(err)
	}
	if data, err := os.ReadFile("out/old.npy"); !strings.HasSuffix(string(data), string([]byte{'\n', 20, 10, 125, 50})) {
		t.Errorf("the dump is %q, %v", data, err)
	}
}

func TestAFaultInAnImageOrSamplerIsReportedAtItsLine(t *testing.T) {
	const fine = "{size: [2, 2], type: float}"
	for _, c := range []struct{ image, args, want string }{
		{"{size: [2, 2], type: uchar}", "", "no channel type \"uchar\"; use one of unorm_int8"},
		{"{size: [2, 2], type: float, order: rgb}", "", "not a channel order"},
		{"{size: [1, 1, 1, 1], type: float}", "", "an image has 1 to 3"},
		{"{size: [1e6, 1e6], type: float}", "", "more than the limit"},
		{"{size: 1, order: r, type: float, values: [1, 2]}", "", "there are 2 numbers, but the image's size and order make 1"},
		{fine + ", plain: " + fine, "", "a buffer has this name too"},
		{"{size: 4, type: float}", "im, {filter: linear}, im", "the size of im must be a list of 2 numbers, but is a number"},
		{"{size: [2, 2], order: depth, type: float}", "im, {filter: linear}, im", "is an image2d_depth_t"},
		{fine, "plain, {filter: linear}, im", "plain is a buffer; declare it under images"},
		{fine, "{image: plain, size: [2, 2], type: float}, {filter: linear}, im", "it needs 64 bytes but buffer plain has 16"},
		{fine, "{image: plain, size: [1, 1], type: float, pitches: [16, 16]}, {filter: linear}, im", "one pitch for each size but the first"},
		{fine, "{image: plain, size: [2, 2], order: r, type: float, pitches: [4]}, {filter: linear}, im", "row pitch is 4"},
		{fine, "im, 1, im", "expected a sampler"},
		{fine, "{filter: linear}, 1, im", "expected an image, but found a sampler"},
		{fine, "im, {address: wrap}, im", "not an addressing mode"},
		{fine, "im, {address: repeat}, im", "add normalized: true"},
		{fine, "im, {local: 4, filter: linear}, im", "exclude each other"},
	} {
		withImages(t, "images: {im: "+c.image+"}\nlaunches: [{kernel: shift, args: ["+c.args+"]}]")
		_, err := Load("w.yaml")
		if err == nil {
			_, err = run(t, "w.yaml")
		}
		wantError(t, c.image+c.args, err, map[bool]string{true: "w.yaml:3", false: "w.yaml:4"}[c.args == ""], c.want)
	}
}
