using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;

namespace Fixstep.Tests
{
    /// <summary>
    /// Runs each public static method of each class whose name ends in Tests, from the repository's root. It stands in
    /// for a test framework so that the binding builds with no package at all.
    /// </summary>
    internal static class Runner
    {
        private static int Main(string[] arguments)
        {
            if (arguments.Length == 3) return RinkPlayer.Play(arguments[0], arguments[1], arguments[2]);
            MethodInfo[] tests = typeof(Runner).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .ToArray();
            int passed = tests.Count(Passes);
            Console.WriteLine($"{passed} of {tests.Length} tests passed");
            return passed == tests.Length && passed > 0 ? 0 : 1;
        }

        private static bool Passes(MethodInfo test)
        {
            try
            {
                test.Invoke(null, null);
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED {test.DeclaringType.Name}.{test.Name}: {failure.InnerException}");
                return false;
            }
        }
    }

    internal static class Expect
    {
        public static void True(bool condition, string what)
        {
            if (!condition) throw new InvalidOperationException("Not true: " + what);
        }

        public static void Equal<T>(T actual, T expected, object context = null)
        {
            if (!EqualityComparer<T>.Default.Equals(actual, expected))
                throw new InvalidOperationException($"Got {actual}, expected {expected}. {context}");
        }

        public static void Near(Fixed actual, double expected) =>
            True(Math.Abs(actual.ToDouble() - expected) < 1e-4, $"{actual} is near {expected}");

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown)
            {
                return thrown;
            }
            throw new InvalidOperationException("No " + typeof(T).Name);
        }

        /// <summary>Runs the program that an environment variable names, and returns its output.</summary>
        public static string Succeeds(string variable, string arguments, string input = "")
        {
            string program = Environment.GetEnvironmentVariable(variable);
            True(program != null, variable + " is set");
            using var process = Process.Start(new ProcessStartInfo(program, arguments)
            {
                UseShellExecute = false,
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
            });
            process.StandardInput.Write(input);
            process.StandardInput.Close();
            string output = process.StandardOutput.ReadToEnd();
            process.WaitForExit();
            Equal(process.ExitCode, 0, $"{program} {arguments}: {output}");
            return output;
        }
    }
}
