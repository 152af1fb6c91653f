//! What a heading says about its section, in the languages that skillcheck knows.

use std::sync::LazyLock;

use regex::Regex;

use super::sections::SectionRole;
use crate::text::{constant_regex, words};

/// A file name, and the starts of words that mean it.
#[rustfmt::skip]
const REFERENCE: [(&str, &str); 13] = [
    ("examples", "example sample exemple ejemplo exemplo beispiel пример 예시 예제 示例 例子 案例 範例 具体例 使用例 実例 サンプル"),
    ("troubleshooting", "troubleshoot faq dépannage fehlerbehebung неполадк ошибк 문제해결 트러블 오류 故障 常见问题 トラブル よくある エラー"),
    ("formats", "template schema modèle gabarit plantilla vorlage шаблон 템플릿 模板 テンプレート"),
    ("appendix", "appendix annex apéndice apêndice anexo anhang приложение 부록 附录 付録"),
    ("glossary", "glossar terminolog lexique glosario glossário глоссарий 용어 术语 用語"),
    ("parameters", "parameter options flags paramètre parámetro parâmetro параметр 파라미터 매개변수 参数 パラメータ"),
    ("patterns", "patterns recipes cookbook snippets patrones padrões паттерн 패턴 パターン"),
    ("tables", "cheat catalog matrix tables tableau tabla tabela tabelle таблиц 목록 速查 一览 一覧 早見表"),
    ("installation", "installation instalación instalação установк 설치 安装 インストール"),
    ("history", "changelog history historique historial histórico история 이력 更新日志 履歴"),
    ("background", "background advanced avancé avanzad avançad hintergrund 배경 背景 高级"),
    ("resources", "resources bibliograph ressources recursos ресурс 자료 资源 資料"),
    ("reference", "reference référence referencia referência referenz справ 참고 참조 参考 参照 リファレンス"),
];
const STEPS: &str =
    "step phase stage étape etape paso passo fase etapa schritt шаг этап 단계 步骤 阶段 ステップ フェーズ";
/// What must apply every time, whatever else the title says.
const RULES: &str = "rules important critical mandatory safety guardrail non-negotiable never règle regla regra regel правил \
    규칙 중요 주의 안전 重要 规则 安全 禁止 ルール 注意";
const OUTPUT: &str = "output sortie salida saída ausgabe вывод 출력 输出 出力";
const INSTRUCTIONS: &str = "workflow process procedure instruction usage quick-start quickstart getting-started \
    how-to-use when-to when-not overview purpose rule required prerequisite \
    security constraint principle must always first preamble checklist before gotcha how-it-works \
    procédure déroul méthode principe quand-utiliser avant-de antes-de cómo-funciona como-funciona flujo proceso instruccion fluxo instruç \
    ablauf anleitung порядок инструкц использован алгоритм \
    절차 워크플로 원칙 사용법 개요 流程 原则 用法 概述 执行 手順 原則 使い方 概要 前提";

/// The role that the title alone shows.
pub fn role(title: &str) -> Option<SectionRole> {
    if is_step(title) || why_always_needed(title).is_some() || has_any(title, "anti-pattern antipattern") {
        Some(SectionRole::Instructions)
    } else if reference_name(title).is_some() {
        Some(SectionRole::Reference)
    } else {
        has_any(title, INSTRUCTIONS).then_some(SectionRole::Instructions)
    }
}

/// Why the model needs all of the section in every use, if the title says so.
pub fn why_always_needed(title: &str) -> Option<&'static str> {
    if has_any(title, RULES) {
        return Some("it has rules that must always apply");
    }
    (has_any(title, OUTPUT) && reference_name(title) != Some("examples")).then_some("it has the form of the answer")
}

/// Whether the title is that of examples or of troubleshooting, which no task needs each time.
pub fn is_aside(title: &str) -> bool {
    matches!(reference_name(title), Some("examples" | "troubleshooting"))
}

pub fn is_step(title: &str) -> bool {
    has_any(title, STEPS)
}

/// Whether a title starts as an item of a list does: `2. Review`, `7.1 Save` or `A2 — Check`.
pub fn is_numbered(title: &str) -> bool {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| constant_regex(r"^[A-Z]?[0-9]+([.)] |\.[0-9]| [—–-] )"));
    NUMBER.is_match(title)
}

/// An English word for a title that has none.
pub fn english_name(title: &str) -> Option<&'static str> {
    if is_step(title) { Some("step") } else { reference_name(title) }
}

fn reference_name(title: &str) -> Option<&'static str> {
    REFERENCE.iter().find(|(_, starts)| has_any(title, starts)).map(|(name, _)| *name)
}

fn has_any(title: &str, starts: &str) -> bool {
    let title = title.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-");
    starts.split_whitespace().any(|start| words::starts_a_word(start, &title))
}
