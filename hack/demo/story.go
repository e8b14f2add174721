package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// story has the clusters on which the demo runs its steps.
type story struct {
	binary         string
	leader, member *sandbox.Cluster
	examples       map[*sandbox.Cluster][]sandbox.Object
}

func (s *story) loadExamples(ctx context.Context) (err error) {
	s.examples = map[*sandbox.Cluster][]sandbox.Object{}
	for cluster, file := range map[*sandbox.Cluster]string{s.leader: "leader.yaml", s.member: "member.yaml"} {
		s.examples[cluster], err = cluster.Load(ctx, sandbox.Path("examples", file))
		if err != nil {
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

func (s *story) runSteps(ctx context.Context) error {
	ctx, stopHeartbeats := context.WithCancel(ctx)
	defer stopHeartbeats()
	stop, err := s.beginDrain(ctx)
	if err != nil {
		return err
	}
	defer stop()
	steps := []func(context.Context) error{
		s.diagnose,
		s.sweep,
		s.checkExamples,
		s.repair,
		s.evictAndReturn,
		s.finishDrain,
		s.maintain,
		s.undo,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *story) diagnose(ctx context.Context) error {
	printHeading("What is wrong with this ClusterSet?")
	kubeconfig := filepath.Join(filepath.Dir(s.leader.Kubeconfig), "both.kubeconfig")
	contexts := map[string]*rest.Config{"hub": s.leader.Operator, "east": s.member.Operator}
	if err := sandbox.WriteContexts(kubeconfig, "", contexts); err != nil {
		return err
	}
	command := s.command(ctx, s.leader, "check", "--contexts=hub,east", "-n", sandbox.LeaderNamespace, "--recheck=1s")
	command.Env = append(command.Env, "KUBECONFIG="+kubeconfig)
	command.Stdout = os.Stdout
	command.Stderr = os.Stderr
	err := command.Run()
	if command.ProcessState.ExitCode() != foundProblems {
		return errors.Join(errors.New("check was to find problems"), err)
	}
	return nil
}

func (s *story) sweep(ctx context.Context) error {
	for _, pass := range []struct{ title, flag string }{
		{"A dry run of each role", "--dry-run"},
		{"The real sweep, with a short grace period", "--grace=1s"},
	} {
		printHeading(pass.title)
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
			if err != nil {
				return err
			}
			isGarbage := object.GetLabels()["example"] == "garbage"
			isGone := current == nil
			switch {
			case isGarbage != isGone:
				return fmt.Errorf("%s: garbage is %t, but gone is %t", sandbox.Name(object), isGarbage, isGone)
			case isGarbage:
				gone++
			default:
				kept++
			}
		}
	}
	printHeading(fmt.Sprintf(
		"Checked: all %d objects labelled as garbage are gone, and the other %d are there", gone, kept))
	return nil
}
