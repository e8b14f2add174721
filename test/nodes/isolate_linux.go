package nodes

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

//go:embed isolate.sh
var isolateScript string

// CanIsolate returns ErrRefused, with the cause, if the namespaces are not to be had.
func CanIsolate() error {
	// Some kernels grant the namespaces, and then refuse every mount in them.
	output, err := inNamespaces("mount", "-t", "proc", "proc", "/proc").CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w: %s", ErrRefused, strings.TrimSpace(err.Error()+" "+string(output)))
	}
	return nil
}

// Isolate runs this program again, with the same arguments, in new user, mount, PID and network namespaces.
// It returns the exit code. Nothing can be fetched in there, so fetch and build first.
func Isolate() (code int, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	command := inNamespaces("sh", slices.Concat([]string{"-c", isolateScript, "isolate", self}, os.Args[1:])...)
	command.Env = append(slices.DeleteFunc(os.Environ(), namesProxy),
		isolatedVariable+"=true",
		"BRIDGE="+bridge,
		"BRIDGE_ADDRESS="+bridgeAddress,
	)
	command.Stdout = os.Stdout
	command.Stderr = os.Stderr
	err = command.Run()
	if command.ProcessState == nil {
		return 0, err
	}
	return command.ProcessState.ExitCode(), nil
}

func inNamespaces(program string, arguments ...string) *exec.Cmd {
	const namespaces = syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS | syscall.CLONE_NEWPID | syscall.CLONE_NEWNET
	// The Pods run as several users, so one mapped ID is not enough.
	sameIDs := []syscall.SysProcIDMap{{ContainerID: 0, HostID: 0, Size: 65536}}
	command := exec.Command(program, arguments...)
	command.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:                 namespaces,
		UidMappings:                sameIDs,
		GidMappings:                sameIDs,
		GidMappingsEnableSetgroups: true,
		Pdeathsig:                  syscall.SIGKILL,
	}
	return command
}

func namesProxy(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return strings.HasSuffix(strings.ToLower(name), "_proxy")
}
