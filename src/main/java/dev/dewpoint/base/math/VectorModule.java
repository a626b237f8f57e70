package dev.dewpoint.base.math;

/**
 * Brings in the Vector API once the JVM runs. Given with {@code --add-modules} instead, it makes the JVM print a
 * warning that no option turns off.
 */
public final class VectorModule {
    private static final String NAME = "jdk.incubator.vector";

    private VectorModule() {}

    /** To be called before any kernel. It needs the launcher's {@code --add-exports}, unless the module is there. */
    public static void load() {
        if (ModuleLayer.boot().findModule(NAME).isPresent()) {
            return;
        }
        try {
            // The JVM loads the modules of its own agents this way.
            Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, NAME);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot load the Vector API; set JAVA_OPTS=--add-modules=" + NAME, e);
        }
    }
}
