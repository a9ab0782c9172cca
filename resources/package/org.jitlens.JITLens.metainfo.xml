<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.jitlens.JITLens</id>
  <name>JITLens</name>
  <summary>See what the JVM's JIT compilers did with your code, and why</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      JITLens opens a HotSpot compilation log and shows each decision beside its bytecode, source and machine code:
      calls inlined or refused, branch counts, intrinsics, eliminated allocations and deoptimisations.
    </p>
    <p>It records a program, ranks what is worth a look, and compares one run with another.</p>
  </description>
  <launchable type="desktop-id">org.jitlens.JITLens.desktop</launchable>
  <provides>
    <binary>jitlens</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
