package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

type story struct {
	binary         string
	leader, member *sandbox.Cluster
	examples       map[*sandbox.Cluster][]sandbox.Object
}

func (s *story) setStage(ctx context.Context) (err error) {
	s.examples = map[*sandbox.Cluster][]sandbox.Object{}
	for cluster, file := range map[*sandbox.Cluster]string{s.leader: "leader.yaml", s.member: "member.yaml"} {
		if s.examples[cluster], err = cluster.Load(ctx, sandbox.Path("examples", file)); err != nil {
			return err
		}
	}
	if err := s.leader.Add(ctx, sandbox.Namespace("mcgc-system")); err != nil {
		return err
	}
	if err := s.member.Add(ctx, sandbox.Settings("endpointIPType: ClusterIP")); err != nil {
		return err
	}
	token, err := s.leader.Admit(ctx, "east")
	if err != nil {
		return err
	}
	return s.member.Join(ctx, "east", token)
}

func (s *story) tell(ctx context.Context) error {
	ctx, stopHeartbeats := context.WithCancel(ctx)
	defer stopHeartbeats()
	stop, err := s.beginDrain(ctx)
	if err != nil {
		return err
	}
	defer stop()
	for _, scene := range []func(context.Context) error{s.diagnose, s.sweep, s.checkExamples, s.repair, s.evictAndReturn, s.finishDrain} {
		if err := scene(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *story) diagnose(ctx context.Context) error {
	say("What is wrong with this ClusterSet?")
	kubeconfig := filepath.Join(filepath.Dir(s.leader.Kubeconfig), "both.kubeconfig")
	if err := sandbox.WriteContexts(kubeconfig, "", map[string]*rest.Config{"hub": s.leader.Operator, "east": s.member.Operator}); err != nil {
		return err
	}
	command := s.command(ctx, s.leader, "check", "--contexts=hub,east", "-n", sandbox.LeaderNamespace, "--recheck=1s")
	command.Env, command.Stdout, command.Stderr = append(command.Env, "KUBECONFIG="+kubeconfig), os.Stdout, os.Stderr
	const foundProblems = 4
	if err := command.Run(); command.ProcessState.ExitCode() != foundProblems {
		return errors.Join(errors.New("check was to find problems"), err)
	}
	return nil
}

func (s *story) sweep(ctx context.Context) error {
	for _, pass := range []struct{ title, flag string }{
		{"A dry run of each role", "--dry-run"},
		{"The real sweep, with a short grace period", "--grace=1s"},
	} {
		say(pass.title)
		if err := s.show(ctx, s.leader, "--role=leader", "--once", pass.flag); err != nil {
			return err
		}
		if err := s.show(ctx, s.member, "--role=member", "--once", pass.flag); err != nil {
			return err
		}
	}
	return nil
}

func (s *story) checkExamples(ctx context.Context) error {
	gone, kept := 0, 0
	for cluster, objects := range s.examples {
		for _, object := range objects {
			current, err := cluster.Current(ctx, object)
			switch garbage := object.GetLabels()["example"] == "garbage"; {
			case err != nil:
				return err
			case garbage != (current == nil):
				return fmt.Errorf("%s: garbage is %t, but gone is %t", sandbox.Name(object), garbage, current == nil)
			case garbage:
				gone++
			default:
				kept++
			}
		}
	}
	say(fmt.Sprintf("Checked: all %d objects labelled as garbage are gone, and the other %d are there", gone, kept))
	return nil
}

func (s *story) evictAndReturn(ctx context.Context) error {
	const staleAfter = "--stale-after=4s"
	say("Now as a controller. East keeps sending heartbeats, and west falls silent")
	if err := s.leader.Touch(ctx, sandbox.NewAnnounce("west"), time.Now()); err != nil {
		return err
	}
	s.keepAlive(ctx, sandbox.NewAnnounce("east"))

	// Without Antrea, nothing would make the imports of west's Service again.
	stop, err := s.control(ctx, "--role=leader", staleAfter, "--grace=1s", "--skip-rules=resource-import")
	if err != nil {
		return err
	}
	defer stop()
	if err := s.awaitExports(ctx, "west", 0); err != nil {
		return err
	}
	say("West is evicted, and its exports are parked")
	if err := s.show(ctx, s.leader, "status", "-n", sandbox.LeaderNamespace); err != nil {
		return err
	}

	say("West returns. It announces itself, but exports nothing")
	if err := s.leader.Add(ctx, sandbox.NewAnnounce("west")); err != nil {
		return err
	}
	s.keepAlive(ctx, sandbox.NewAnnounce("west"))
	returned := time.Now()
	if err := s.awaitExports(ctx, "west", 2); err != nil {
		return err
	}
	say(fmt.Sprintf("Its exports are back after %s", time.Since(returned).Round(10*time.Millisecond)))
	return s.show(ctx, s.leader, "status", "-n", sandbox.LeaderNamespace)
}

// control starts a controller on the leader.
func (s *story) control(ctx context.Context, arguments ...string) (stop func(), err error) {
	controller := s.command(ctx, s.leader, arguments...)
	controller.Args = append(controller.Args, "--metrics-bind-address=0", "--health-probe-bind-address=0")
	return func() {
		_ = controller.Process.Signal(syscall.SIGTERM)
		_ = controller.Wait()
	}, controller.Start()
}

func (s *story) keepAlive(ctx context.Context, announce sandbox.Object) {
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		_ = s.leader.Touch(ctx, announce, time.Now()) // the next one follows
	}, 500*time.Millisecond)
}

func (s *story) awaitExports(ctx context.Context, id string, want int) error {
	return wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		exports, err := s.leader.All(ctx, sandbox.Exports)
		found := 0
		for _, export := range exports {
			if sandbox.Field(export, "spec", "clusterID") == id {
				found++
			}
		}
		return found == want, err
	})
}

func (s *story) command(ctx context.Context, cluster *sandbox.Cluster, arguments ...string) *exec.Cmd {
	fmt.Printf("\n$ mcgc %s\n", strings.Join(arguments, " "))
	command := exec.CommandContext(ctx, s.binary, arguments...)
	command.Env = append(os.Environ(), "KUBECONFIG="+cluster.Kubeconfig)
	return command
}

// show prints a command's report, and its log only if it fails.
func (s *story) show(ctx context.Context, cluster *sandbox.Cluster, arguments ...string) error {
	var log bytes.Buffer
	command := s.command(ctx, cluster, arguments...)
	command.Stdout, command.Stderr = os.Stdout, &log
	if err := command.Run(); err != nil {
		return fmt.Errorf("%w\n%s", err, &log)
	}
	return nil
}
