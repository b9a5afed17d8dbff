package heap

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// unmapProgram takes the program's code and constants out of the resident set.
// They stay in the kernel's file cache, from which a page comes back when it is next used.
func unmapProgram() {
	smaps, _ := os.ReadFile("/proc/self/smaps") // without /proc, they stay mapped
	for _, m := range unalteredFiles(string(smaps)) {
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, m.start, m.end-m.start, syscall.MADV_DONTNEED)
	}
}

type mapping struct{ start, end uintptr }

// unalteredFiles returns the read-only mappings that hold just what their files do.
// One with anonymous pages has relocations or a debugger's breakpoints, which would be lost.
func unalteredFiles(smaps string) (found []mapping) {
	var current mapping
	readOnlyFile := false
	for line := range strings.Lines(smaps) {
		switch fields := strings.Fields(line); {
		case len(fields) >= 5 && !strings.HasSuffix(fields[0], ":"): // addresses, permissions, offset, device, inode
			_, err := fmt.Sscanf(fields[0], "%x-%x", &current.start, &current.end)
			readOnlyFile = err == nil && (fields[1] == "r-xp" || fields[1] == "r--p") && fields[4] != "0"
		case readOnlyFile && len(fields) > 1 && (fields[0] == "Anonymous:" || fields[0] == "Swap:") && fields[1] != "0":
			readOnlyFile = false
		case readOnlyFile && strings.HasPrefix(line, "VmFlags:"): // an entry's last line
			found = append(found, current)
		}
	}
	return found
}
