package dev.loadlock.app.json;

import dev.loadlock.control.assistants.AssistantRequest;
import java.util.Map;

/** Assistants' requests, as {@link Documents} gives the rest. */
public final class RequestDocuments {
  private RequestDocuments() {}

  public static Map<String, Object> request(AssistantRequest request) {
    return Documents.object(
        "id",
        request.id(),
        "user",
        request.user(),
        "assistant",
        request.assistant(),
        "kind",
        request.proposal().kind(),
        "summary",
        request.effect().summary(),
        "reason",
        request.proposal().reason(),
        "asked_at",
        request.askedAt(),
        "expires_at",
        request.expiresAt(),
        "status",
        request.status(),
        "decided_by",
        request.decidedBy(),
        "decided_at",
        request.decidedAt(),
        "run_id",
        request.startedRun(),
        "error",
        request.error());
  }
}
