#pragma once

#include "model/log/method_name.h"

// The names that compilers and the JVM make up, and what people call those things.
namespace jitlens {

// Before the name of a lambda, it names the method that passes its arguments on to it.
constexpr char AdapterPrefix[] = "adapter of ";

// By the conventions of javac, ecj, Kotlin and Scala.
bool isLambdaBody(std::string_view methodName);
// It only passes its arguments on to a lambda's body, or to the target of a method reference.
bool isLambdaAdapter(std::string_view holder, std::string_view methodName);
// Code that the JDK generates to link a method handle, a VarHandle or an invokedynamic.
bool isLambdaForm(std::string_view holder, std::string_view methodName);
// A part of java.lang.invoke, or of a lambda's class. The adapter of a method reference is none: no other method stands
// for it.
bool isPlumbingOnly(const MethodName& method);
// Integer.valueOf, Integer.intValue and the like, which an adapter calls beside its target.
bool boxesOrUnboxesOnly(const MethodName& method);
// The class in whose source a generated class stands: "Mod$$Lambda/0x0800" gives "Mod".
std::string_view hostClassOf(std::string_view className);
// As javaClassName, but "lambda at Mod.java:20" for a lambda's, and with no address. The names can be null.
std::string plainClassName(const std::string& className, const SourceNames* names);

} // namespace jitlens
