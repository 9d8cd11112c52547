package arthook.users;

import arthook.Context;
import arthook.Fault;
import arthook.Probe;
import arthook.Trap;
import arthook.engine.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs a user's code: in a new class loader for each round if it repeats, and else once, from the class path. */
public final class UsersWorkload implements Workload {
    final Context context;
    final UsersCode code;
    /** No framework promises to survive the unloading of a class that it has hooked. */
    private final List<ClassLoader> loaders = new ArrayList<>();

    public UsersWorkload(Context context, String codeClass) throws ReflectiveOperationException {
        this.context = context;
        Probe.setFirstUsersSite(context.number("first_users_site"));
        code = (UsersCode) Class.forName(codeClass).getConstructor(Context.class).newInstance(context);
    }

    @Override
    public UsersRound newRound(Set<String> watched) {
        return new UsersRound(this, watched.isEmpty() ? "" : watched.iterator().next());
    }

    @Override
    public String exemption(String step, String rival) {
        return UsersRivals.exemption(rival, context);
    }

    @Override
    public boolean repeats() {
        return context.flag("repeats");
    }

    @Override
    public boolean judgesItself() {
        return true;
    }

    boolean isInFirstRound() {
        return loaders.size() <= 1;
    }

    Class<?> load() throws ReflectiveOperationException {
        ClassLoader loader = UsersWorkload.class.getClassLoader();
        if (repeats()) {
            String jar = Trap.besideTheLibraries("arthook-users");
            if (jar == null) throw Fault.inconclusive("the agent was not given the user's classes");
            loader = (ClassLoader) Class.forName("dalvik.system.PathClassLoader")
                    .getConstructor(String.class, ClassLoader.class).newInstance(jar, loader);
            loaders.add(loader);
        }
        return Class.forName(code.className(), false, loader);
    }
}
