#!/bin/sh
# Archives the classes that Java loads by default, those that common_classes.java uses, and the compiler's.
# The arguments are the options that use the archive.
set -e
javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:DumpLoadedClassList=compiler -proc:none -d own common_classes.java
home=$(java -XX:+UseSerialGC -XX:DumpLoadedClassList=used -cp own Main)
sed '/^Main/d; / Main /d; s/ id: .*//' "$home/lib/classlist" used compiler >wanted
# Only with G1 does Java 21 archive the objects that it starts with. A run's own collector can then load them.
java -XX:+UseG1GC -XX:ActiveProcessorCount=2 -Xmx128m -Xshare:dump -XX:SharedClassListFile=wanted -XX:SharedArchiveFile=classes.jsa
java -XX:+UseSerialGC "$@" -Xshare:on -cp own Main
