package dev.loadlock.app.warmup;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandleInfo;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Names a class's lambdas as a JVM's class list does. The JVM lists only those that have run, and
 * would generate each of the others at every start that needs it.
 */
final class LambdaList extends ClassVisitor {

  private final String owner;
  private final List<String> lines = new ArrayList<>();

  private LambdaList(String owner) {
    super(Opcodes.ASM9);
    this.owner = owner;
  }

  static List<String> of(InputStream classFile) throws IOException {
    ClassReader reader = new ClassReader(classFile);
    LambdaList list = new LambdaList(reader.getClassName());
    reader.accept(list, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return list.lines;
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    return new MethodVisitor(Opcodes.ASM9) {
      @Override
      public void visitInvokeDynamicInsn(
          String method, String type, Handle bootstrap, Object... arguments) {
        if (bootstrap.getName().equals("metafactory") && arguments[1] instanceof Handle body) {
          lines.add(
              String.join(
                  " ",
                  "@lambda-proxy",
                  owner,
                  method,
                  type,
                  arguments[0].toString(),
                  "REF_" + MethodHandleInfo.referenceKindToString(body.getTag()),
                  body.getOwner(),
                  body.getName(),
                  body.getDesc(),
                  arguments[2].toString()));
        }
      }
    };
  }
}
