package clang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/shlex"

	"clsim/internal/lazy"
)

// options are a build's options, checked.
type options struct {
	args      []string // for clang
	includes  []string // the folders of -I
	standards []string // the versions of the language to try, in order
}

// In a folder of -I, a backslash before a name is Windows's separator, and no escape.
var (
	includeOption = lazy.Regexp(`(^|\s)-I\s*("[^"]*"|\S+)`)
	windowsSlash  = lazy.Regexp(`\\+([\pL\d_.])`)
)

// parseOptions allows only OpenCL's build options: clang has others that load plugins and write files.
func parseOptions(line string) (options, error) {
	text := line
	if strings.Contains(line, `\`) {
		text = includeOption().ReplaceAllStringFunc(line, func(option string) string { return windowsSlash().ReplaceAllString(option, "/$1") })
	}
	words, err := shlex.Split(text)
	if err != nil {
		return options{}, fmt.Errorf("the build options %q have an open quote or end in a backslash", line)
	}
	// Nearly all of 1.2 is 2.0 as well. The rest uses a name that 2.0 took, such as atomic_int.
	o := options{standards: []string{"CL2.0", "CL1.2"}}
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		if word == "-D" || word == "-U" || word == "-I" {
			if len(words) == 0 || words[0] == "" {
				return options{}, fmt.Errorf("the build option %s needs a value", word)
			}
			word, words = word+words[0], words[1:]
		}
		if err := o.add(word); err != nil {
			return options{}, err
		}
	}
	return o, nil
}

func (o *options) add(word string) error {
	if standard, ok := strings.CutPrefix(word, "-cl-std="); ok {
		known := []string{"CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0"}
		if !slices.Contains(known, strings.ToUpper(standard)) {
			return fmt.Errorf("the build option %s names no version of OpenCL C; use one of %s", word, strings.Join(known, ", "))
		}
		o.standards = []string{strings.ToUpper(standard)}
		return nil
	}
	switch word {
	case "-g", "-cl-kernel-arg-info", "-cl-opt-disable", "-cl-strict-aliasing", "-cl-no-subgroup-ifp":
		return nil // lines and argument names are always kept, and the timing models expect optimised code
	case "-w", "-Werror", "-cl-single-precision-constant", "-cl-denorms-are-zero", "-cl-mad-enable",
		"-cl-no-signed-zeros", "-cl-unsafe-math-optimizations", "-cl-finite-math-only", "-cl-fast-relaxed-math",
		"-cl-fp32-correctly-rounded-divide-sqrt", "-cl-uniform-work-group-size":
	default:
		if dir, ok := strings.CutPrefix(word, "-I"); ok {
			o.includes, word = append(o.includes, dir), "-I"+folder(dir)
		} else if strings.HasPrefix(word, "-D@") || strings.HasPrefix(word, "-U@") { // see folder
			return fmt.Errorf("the build option %q names no macro; a name cannot start with @", word)
		} else if !strings.HasPrefix(word, "-D") && !strings.HasPrefix(word, "-U") {
			return fmt.Errorf("%q is not an OpenCL build option; those are -D, -U, -I, -w, -Werror, -g and the standard's -cl-* options", word)
		}
	}
	o.args = append(o.args, word)
	return nil
}

// folder spells a folder for clang, whose driver hands an option's value on as a word of its own.
// One that starts with @ would then be read as a file of further options.
func folder(dir string) string {
	if strings.HasPrefix(dir, "@") {
		return "./" + dir
	}
	return dir
}

// flags are what every compilation is given.
func flags(standard string) []string {
	extensions := "-all,+cl_khr_fp16,+cl_khr_fp64,+cl_khr_byte_addressable_store,+cl_khr_subgroups,+cl_intel_subgroups," +
		"+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics," +
		"+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics," +
		"+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,+cl_khr_3d_image_writes,+cl_khr_depth_images"
	if standard >= "CL2.0" { // newer clangs ask for these even in 2.0
		extensions += ",+__opencl_c_fp64,+__opencl_c_int64,+__opencl_c_pipes,+__opencl_c_generic_address_space," +
			"+__opencl_c_program_scope_global_variables,+__opencl_c_subgroups,+__opencl_c_work_group_collective_functions," +
			"+__opencl_c_atomic_order_acq_rel,+__opencl_c_atomic_order_seq_cst," +
			"+__opencl_c_atomic_scope_device,+__opencl_c_atomic_scope_all_devices," +
			"+__opencl_c_images,+__opencl_c_read_write_images,+__opencl_c_3d_image_writes"
	}
	if standard == "CL2.0" { // part of that language: only the kernels that use it are refused
		extensions += ",+__opencl_c_device_enqueue"
	}
	device := "200"
	if standard == "CL3.0" {
		device = "300"
	}
	return []string{
		"-x", "cl", "-cl-std=" + standard, "-target", "spir64", "-Xclang", "-cl-ext=" + extensions,
		"-D__OPENCL_VERSION__=" + device, "-nostdlibinc",
		"-O2", "-emit-llvm", "-S", "-cl-kernel-arg-info", "-gline-tables-only", "-fdebug-compilation-dir=.",
		"-fno-discard-value-names", // for faults in private arrays
		"-fno-vectorize", "-fno-slp-vectorize", "-ffp-contract=on",
		"-mllvm", "-disable-vector-combine", // it splits a vector load whose lanes are used one by one
		// Only a pragma unrolls. -fno-unroll-loops would also mark every loop as the pragma nounroll does.
		"-mllvm", "-unroll-threshold=1", "-mllvm", "-unroll-peel-max-count=0", "-Wno-pass-failed",
		// ir.Finish unrolls the long loops, and a pragma with no count unrolls fully or not at all.
		"-mllvm", "-unroll-full-max-count=128", "-mllvm", "-unroll-max-count=0",
		"-Wno-unknown-attributes", // those of FPGA memories
		"-fno-builtin",            // a loop that copies stays a loop
		"-fgnu89-inline", "-mllvm", "-inline-threshold=100000",
		"-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion",
		"-fno-crash-diagnostics", "-fno-color-diagnostics",
		"-Xclang", "-disable-pragma-debug-crash", // a crash would run a symboliser, and may leave a core file
	}
}
